"""What a manager asks of models. Jobs do the work."""

import re
from collections.abc import Iterator, Sequence

from django.db import transaction

from annotation.coding.turns import take_turn
from annotation.errors import Refusal
from annotation.jobs.running import enqueue
from annotation.models import Job, Member, Role, Study
from annotation.models.jobs import UNFINISHED
from scoring.evaluation.lineup import SHIPPED
from scoring.learners import catalogue
from scoring.learning import gold, storing
from scoring.learning.storing import BOUNDARIES
from scoring.models.learning import Experiment, Suggester, TrainedModel

HUB_NAME = re.compile(r"\w[\w.-]{0,95}(/\w[\w.-]{0,95})?", re.ASCII)


@transaction.atomic
def train(actor: Member, learner: str, encoder: str = "") -> Job:
    """`encoder` is for `neural` alone."""
    actor.require(Role.MANAGER)
    study = actor.study
    if learner == BOUNDARIES and study.scheme.unit == "sentence":
        raise Refusal("This study codes whole sentences, so there are no boundaries to learn.")
    if learner == BOUNDARIES or catalogue.require(learner).needs_gold:
        _require_gold(study)
    encoder = (encoder.strip() or catalogue.ENCODER) if learner == "neural" else ""
    if encoder and not HUB_NAME.fullmatch(encoder):
        raise Refusal(f"Give the encoder's name as the Hugging Face hub has it, such as {catalogue.ENCODER}.")
    take_turn(actor)
    if study.jobs.filter(kind="train", params__learner=learner, state__in=UNFINISHED).exists():
        raise Refusal(f"“{learner}” is being trained already.")
    actor.log("asked for a model to be trained", learner=learner, encoder=encoder)
    return enqueue("train", study, learner=learner, encoder=encoder)


def needing_training(study: Study, names: Sequence[str]) -> list[str]:
    """The learners among these that are not in the comparison table, or that gold has left behind.

    An encoder takes too long to tune for that to be done again unasked.
    """
    models, mark = storing.newest(study), gold.mark(study)
    entered = set(study.entrants.filter(ready=True).values_list("name", flat=True))
    behind = {name for name, model in models.items() if model.gold_mark != mark and not model.encoder}
    return [name for name in dict.fromkeys(names) if name in catalogue.LEARNERS.keys() - (entered - behind)]


def download(actor: Member, model_id: int) -> tuple[TrainedModel, Iterator[bytes]]:
    model = found(actor, model_id)
    actor.log("downloaded a model", model=str(model))
    return model, storing.pieces(model)


def delete(actor: Member, model_id: int) -> TrainedModel:
    with transaction.atomic():
        model = found(actor, model_id)
        take_turn(actor)
        storing.retire(model)
        actor.log("deleted a model", model=str(model))
    storing.sweep(actor.study)
    return model


@transaction.atomic
def suggest_from(actor: Member, aspects_id: int | None, boundaries_id: int | None) -> None:
    """Takes two models' ids. None stands for the rules."""
    actor.require(Role.MANAGER)
    take_turn(actor)
    if actor.study.scheme.unit == "sentence":
        raise Refusal("This study codes whole sentences, so nothing is suggested.")
    chosen = {}
    for part, model_id in {"aspects": aspects_id, "boundaries": boundaries_id}.items():
        chosen[part] = model = None if model_id is None else found(actor, model_id)
        if model and not (model.beats_the_rules and (model.learner == BOUNDARIES) == (part == "boundaries")):
            raise Refusal(f"“{model}” has not beaten the rules on {part} in cross-validation.")
    Suggester.objects.update_or_create(study=actor.study, defaults=chosen | {"by": actor})
    actor.log("chose what makes suggestions", **{part: str(each or "rules") for part, each in chosen.items()})
    enqueue("suggest", actor.study)


@transaction.atomic
def draw_curve(actor: Member) -> Job:
    actor.require(Role.MANAGER)
    _require_gold(actor.study)
    actor.log("asked for a learning curve")
    return enqueue(Experiment.Kind.CURVE, actor.study)


@transaction.atomic
def cross_validate(actor: Member, scorers: Sequence[str]) -> Job:
    actor.require(Role.MANAGER)
    if not (names := list(dict.fromkeys(scorers))):
        raise Refusal("Choose at least one scorer.")
    for name in names:
        if name not in SHIPPED:
            catalogue.require(name)
    _require_gold(actor.study)
    actor.log("asked for cross-validation", scorers=names)
    return enqueue(Experiment.Kind.PAPERS, actor.study, scorers=names)


def found(actor: Member, model_id: int) -> TrainedModel:
    actor.require(Role.MANAGER)
    if model := storing.ready_models(actor.study).filter(pk=model_id).first():
        return model
    raise Refusal("There is no such model now. It may have been deleted.")


def _require_gold(study: Study) -> None:
    if reason := gold.shortage(study):
        raise Refusal(reason)
