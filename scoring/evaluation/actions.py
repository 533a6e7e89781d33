"""Asking for an evaluation, and removing another model's predictions."""

from collections.abc import Sequence

from django.db import transaction
from django.db.models import Max

from annotation.errors import Refusal
from annotation.jobs.running import enqueue
from annotation.models import Member, Role, Split, Study
from scoring.evaluation import basis, lineup
from scoring.evaluation.entrants import withdraw
from scoring.models.evaluation import Entrant, Evaluation


@transaction.atomic
def evaluate(actor: Member, split: str = Split.DEVELOPMENT, scorers: Sequence[str] = ()) -> Evaluation:
    """A job finishes it. Every evaluation of the test split is counted and kept."""
    actor.require(Role.MANAGER)
    study = actor.study
    if split not in Split.values:
        raise Refusal(f"The split must be one of: {', '.join(Split.values)}.")
    names = lineup.chosen(study, split, scorers)
    if not basis.fair_gold(study, split).exists():
        raise Refusal(f"The {split} split has no gold to evaluate on yet.")
    Study.objects.select_for_update(no_key=True).get(pk=study.pk)  # so that two at once get two numbers
    number = None
    if split == Split.TEST:
        number = study.evaluations.aggregate(last=Max("number", default=0))["last"] + 1
        actor.log("evaluated on the test split", number=number, scorers=names)
    waiting = study.evaluations.filter(
        split=split, number=number, scorers=names, gold_ids__isnull=True
    ).first()
    evaluation = waiting or study.evaluations.create(split=split, number=number, scorers=names, by=actor)
    enqueue("evaluate", study)
    return evaluation


@transaction.atomic
def remove_predictions(actor: Member, name: str) -> None:
    actor.require(Role.MANAGER)
    entrant = actor.study.entrants.filter(name=name, kind=Entrant.Kind.UPLOADED).first()
    if entrant is None:
        raise Refusal(f"No predictions called “{name}” have been uploaded.")
    withdraw(entrant)
    actor.log("removed predictions", name=name)
