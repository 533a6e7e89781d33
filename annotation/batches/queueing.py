"""Putting reviews in front of coders, and taking them back."""

import math
import random
from collections import defaultdict
from collections.abc import Iterable, Sequence

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet

from annotation.chunks import chunks
from annotation.models import Assignment, Batch, Member, Review, Role, Stage, Study

# Whether any coder has been shown a review.
SHOWN = Exists(Assignment.objects.filter(review=OuterRef("pk")).exclude(state=Assignment.State.RESERVED))


def candidates(study: Study, closing: Sequence[Batch] = ()) -> list[int]:
    """Ids of the reviews that could be queued once those batches are closed, in a fixed order.

    A repeated text is queued only once.
    """
    free = Q(stage=Stage.POOL) | Q(~SHOWN, stage=Stage.CODING, batch__in=closing)
    queued = set(study.reviews.exclude(free).values_list("text_key", flat=True))
    pool = study.reviews.filter(free).order_by("-pk").values_list("text_key", "key", "pk")
    first_of_each = {text_key: (key, pk) for text_key, key, pk in pool if text_key not in queued}
    return [pk for _, pk in sorted(first_of_each.values())]


def still_free(study: Study, review_ids: Sequence[int]) -> list[int]:
    """Those of some earlier `candidates` whose text has not been queued, begun or erased since."""
    queued = study.reviews.filter(text_key=OuterRef("text_key")).exclude(stage=Stage.POOL)
    unqueued = Review.objects.filter(~Exists(queued)).values_list("pk", flat=True)
    free = {pk for chunk in chunks(review_ids) for pk in unqueued.filter(pk__in=chunk)}
    return [pk for pk in review_ids if pk in free]


@transaction.atomic
def queue(actor: Member, batch: Batch, review_ids: Sequence[int]) -> Batch:
    """Saves the batch and adds these reviews."""
    actor.require(Role.MANAGER)
    batch.study, batch.created_by = actor.study, actor
    add_to(batch, [review_ids])
    actor.log("queued a batch", batch=batch.pk, reviews=len(review_ids))
    return batch


def add_to(batch: Batch, blocks: Iterable[Sequence[int]]) -> None:
    """The batch's seed picks, in each block of ids, which get all its coders and which get no help."""
    batch.unassisted_percent = _possible(batch, batch.unassisted_percent)
    batch.save()
    alike: dict[tuple[int, bool], list[int]] = defaultdict(list)
    for block in blocks:
        shuffled = random.Random(batch.seed).sample(block, len(block))
        overlap = math.ceil(len(shuffled) * batch.overlap_percent / 100)
        for coders, group in [(batch.coders, shuffled[:overlap]), (1, shuffled[overlap:])]:
            for assisted, ids in _by_assistance(batch, group):
                alike[coders, assisted] += ids
    for (coders, assisted), ids in alike.items():
        for chunk in chunks(ids):
            Review.objects.filter(pk__in=chunk, batch=None).update(
                batch=batch, assisted=assisted, stage=Stage.CODING, coders_needed=coders, open_seats=coders
            )


def set_unassisted(batch: Batch, percent: int) -> None:
    """A new share applies to reviews that nobody has begun, so a review's coders start alike."""
    if (percent := _possible(batch, percent)) == batch.unassisted_percent:
        return
    batch.unassisted_percent = percent
    batch.save(update_fields=["unassisted_percent"])
    review_ids = sorted(unbegun(batch).values_list("pk", flat=True))
    random.Random(batch.seed).shuffle(review_ids)
    for assisted, chunk in _by_assistance(batch, review_ids):
        Review.objects.filter(pk__in=chunk).exclude(assisted=assisted).update(assisted=assisted)


def _possible(batch: Batch, unassisted_percent: int) -> int:
    """Where the unit is the sentence, there is nothing to suggest."""
    return 100 if batch.study.scheme.unit == "sentence" else unassisted_percent


def _by_assistance(batch: Batch, shuffled: Sequence[int]) -> list[tuple[bool, list[int]]]:
    """Chunks of the ids, each with whether its reviews start from the machine's suggestion."""
    plain = round(len(shuffled) * batch.unassisted_percent / 100)
    return [
        (assisted, chunk)
        for assisted, ids in [(False, shuffled[:plain]), (True, shuffled[plain:])]
        for chunk in chunks(sorted(ids))
    ]


def unbegun(*batches: Batch) -> QuerySet[Review]:
    """The batches' reviews that no coder has been shown."""
    return Review.objects.filter(~SHOWN, batch__in=batches, stage=Stage.CODING)
