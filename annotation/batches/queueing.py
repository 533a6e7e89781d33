"""Putting reviews in front of coders, and taking them back."""

import math
import random
from collections.abc import Sequence

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet

from annotation.chunks import chunks
from annotation.models import Assignment, Batch, Member, Review, Role, Stage, Study


def candidates(study: Study) -> list[int]:
    """Ids of the reviews that could be queued, in a fixed order. A repeated text is queued only once."""
    queued = set(study.reviews.exclude(stage=Stage.POOL).values_list("text_key", flat=True))
    pool = study.reviews.filter(stage=Stage.POOL).order_by("-pk").values_list("text_key", "key", "pk")
    first_of_each = {text_key: (key, pk) for text_key, key, pk in pool if text_key not in queued}
    return [pk for _, pk in sorted(first_of_each.values())]


@transaction.atomic
def queue(actor: Member, batch: Batch, review_ids: Sequence[int]) -> Batch:
    """Saves the batch and adds these reviews. Its seed picks which get all its coders, and which no help."""
    actor.require(Role.MANAGER)
    batch.study, batch.created_by = actor.study, actor
    batch.save()
    shuffled = random.Random(batch.seed).sample(review_ids, len(review_ids))
    overlap = math.ceil(len(shuffled) * batch.overlap_percent / 100)
    for coders, group in [(batch.coders, shuffled[:overlap]), (1, shuffled[overlap:])]:
        for assisted, chunk in by_assistance(batch, group):
            Review.objects.filter(pk__in=chunk, batch=None).update(
                batch=batch, assisted=assisted, stage=Stage.CODING, coders_needed=coders, open_seats=coders
            )
    actor.log("queued a batch", batch=batch.pk, reviews=len(review_ids))
    return batch


def by_assistance(batch: Batch, shuffled: Sequence[int]) -> list[tuple[bool, list[int]]]:
    """Chunks of the ids, each with whether its reviews start from the machine's suggestion."""
    plain = round(len(shuffled) * batch.unassisted_percent / 100)
    return [
        (assisted, chunk)
        for assisted, ids in [(False, shuffled[:plain]), (True, shuffled[plain:])]
        for chunk in chunks(sorted(ids))
    ]


def unbegun(batch: Batch) -> QuerySet[Review]:
    """The batch's reviews that no coder has been shown."""
    shown = Assignment.objects.filter(review=OuterRef("pk")).exclude(state=Assignment.State.RESERVED)
    return batch.reviews.filter(~Exists(shown), stage=Stage.CODING)
