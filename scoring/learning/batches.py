"""Batches that a model chooses. They come from the development split, so that test stays a random sample."""

from collections.abc import Sequence

import msgspec
from django.db import transaction
from django.db.models import Q, QuerySet

from annotation.batches import sampling
from annotation.batches.actions import close, whole_imports
from annotation.batches.queueing import SHOWN, candidates, queue
from annotation.batches.sharing import keep_overlap
from annotation.coding.turns import take_turn
from annotation.errors import Refusal
from annotation.jobs.running import enqueue
from annotation.models import Batch, Job, Member, Review, Role, Split, Stage, Study
from scoring.learning.actions import found
from scoring.learning.doubts import CALIBRATED
from scoring.learning.storing import BOUNDARIES

WAYS = {
    "uncertainty": "Those that it is least sure of",
    "disagreement": "Where it differs most from a second scorer",
}
LARGEST = 5000


class Choice(msgspec.Struct, frozen=True):
    name: str
    size: int
    coders: int
    model_id: int
    way: str = "uncertainty"
    against_id: int | None = None  # for disagreement: another model, or else the rules in force
    take_back: bool = False  # first closes the batches that hold whole imports
    with_test: bool = True  # also queues the test split's share, at random


@transaction.atomic
def ask_for_batch(actor: Member, choice: Choice) -> Job:
    actor.require(Role.MANAGER)
    study, model = actor.study, found(actor, choice.model_id)
    if choice.way not in WAYS or not 0 < choice.size <= LARGEST:
        raise Refusal(f"A model chooses 1 to {LARGEST:,} reviews, by {' or '.join(WAYS)}.")
    if model.learner == BOUNDARIES or (choice.way == "uncertainty" and model.learner not in CALIBRATED):
        raise Refusal(f"Only {' and '.join(CALIBRATED)} can say how sure they are.")
    if choice.way == "disagreement":
        if choice.against_id is None:
            if not any(question.machine for question in study.scheme.asked):
                raise Refusal("The rules answer none of this study's questions. Choose a second model.")
        elif choice.against_id == model.pk or found(actor, choice.against_id).learner == BOUNDARIES:
            raise Refusal("Choose two different scorers.")
    _check_name(study, choice)
    _check_size(choice, free_reviews(study, choice.take_back)[: choice.size].count())
    actor.log("asked a model to choose a batch", model=str(model), way=choice.way, size=choice.size)
    return enqueue("choose_batch", study, actor=actor.pk, choice=msgspec.to_builtins(choice))


def free_reviews(study: Study, take_back: bool) -> QuerySet[Review]:
    free = Q(stage=Stage.POOL)
    if take_back:
        free |= Q(~SHOWN, stage=Stage.CODING, batch__in=whole_imports(study))
    return study.reviews.filter(free, split=Split.DEVELOPMENT)


@transaction.atomic
def queue_chosen(actor: Member, choice: Choice, ranked: Sequence[int], reason: str) -> Batch:
    """Queues the first of the ranked reviews that are still free. If too few are, nothing changes."""
    actor.require(Role.MANAGER)
    take_turn(actor)
    study = actor.study
    _check_name(study, choice)
    if choice.take_back:
        for earlier in whole_imports(study):
            close(actor, earlier)
    free = set(candidates(study))
    ranked = [pk for pk in ranked if pk in free]
    _check_size(choice, len(ranked))
    details = {"size": choice.size, "drawn_from": len(ranked), "way": choice.way, "reason": reason}
    batch = Batch(name=choice.name, coders=choice.coders, method=Batch.Method.MODEL, details=details)
    queue(actor, batch, ranked[: choice.size])
    if choice.with_test:
        _queue_test_sample(actor, choice, free)
    keep_overlap(actor)
    return batch


def _queue_test_sample(actor: Member, choice: Choice, free: set[int]) -> None:
    study = actor.study
    pool = study.reviews.filter(stage=Stage.POOL, split=Split.TEST).values_list("pk", "text_key")
    items = [sampling.Item(pk, key) for pk, key in pool if pk in free]
    share = study.test_percent / max(1, 100 - study.test_percent)
    if size := min(len(items), round(choice.size * share)):
        details = {"size": size, "drawn_from": len(items), "reason": "From the test split only"}
        batch = Batch(
            name=_test_name(choice), coders=choice.coders, method=Batch.Method.RANDOM, details=details
        )
        queue(actor, batch, [item.id for item in sampling.at_random(items, size, batch.seed)])


def _test_name(choice: Choice) -> str:
    return f"{choice.name} (random test reviews)"


def _check_name(study: Study, choice: Choice) -> None:
    if taken := study.batches.filter(name__in=[choice.name, _test_name(choice)]).first():
        raise Refusal(f"There is already a batch called “{taken.name}”.")


def _check_size(choice: Choice, free: int) -> None:
    if free < choice.size:
        raise Refusal(
            f"Only {free:,} development reviews are free to choose from. "
            "Ask for fewer, import more, or close a batch to free some."
        )
