"""Putting reviews in front of coders."""

import random
from collections.abc import Sequence

from django.db import transaction

from annotation.chunks import chunks
from annotation.models import Batch, Member, Review, Role, Stage, Study


def candidates(study: Study) -> list[int]:
    """Ids of the reviews that could be queued, in a fixed order. A repeated text is queued only once."""
    queued = set(study.reviews.exclude(stage=Stage.POOL).values_list("text_key", flat=True))
    pool = study.reviews.filter(stage=Stage.POOL).order_by("-pk").values_list("text_key", "key", "pk")
    first_of_each = {text_key: (key, pk) for text_key, key, pk in pool if text_key not in queued}
    return [pk for _, pk in sorted(first_of_each.values())]


@transaction.atomic
def queue(actor: Member, batch: Batch, review_ids: Sequence[int]) -> Batch:
    """Saves a new batch of these reviews, a seeded share of which start from plain sentences."""
    actor.require(Role.MANAGER)
    batch.study, batch.created_by = actor.study, actor
    batch.save()
    shuffled = random.Random(batch.seed).sample(review_ids, len(review_ids))
    plain = round(len(shuffled) * batch.unassisted_percent / 100)
    for assisted, ids in [(False, shuffled[:plain]), (True, shuffled[plain:])]:
        for chunk in chunks(sorted(ids)):
            Review.objects.filter(pk__in=chunk, batch=None).update(
                batch=batch,
                assisted=assisted,
                stage=Stage.CODING,
                coders_needed=batch.coders,
                open_seats=batch.coders,
            )
    actor.log("queued a batch", batch=batch.pk, reviews=len(review_ids))
    return batch


@transaction.atomic
def queue_all(actor: Member, name: str) -> Batch | None:
    """Queues whatever is not queued yet, so that coding needs no set-up after an import."""
    review_ids = candidates(actor.study)
    if not review_ids:
        return None
    return queue(actor, Batch(name=name[:200], coders=actor.study.coders_per_review), review_ids)
