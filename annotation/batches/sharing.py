"""Keeping seats for particular coders: so that every pair overlaps, or to hand work over.

Coders who simply take the next review pair up with whoever works at the same hours. A reserved seat
waits for its coder, but goes back to the queue if they skip it, leave, see its labels or stay away.
"""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from annotation.batches.queueing import unbegun
from annotation.chunks import chunks
from annotation.coding.claims import RESERVATION_LIFE, release
from annotation.coding.routing import unseen_by
from annotation.coding.turns import take_turn
from annotation.errors import Refusal
from annotation.gold.settling import lock, settle
from annotation.models import Assignment, Batch, Exposure, Member, Review, Role, Study

State = Assignment.State

# Ample for every pair's agreement. Past it, the quick take more work than the slow.
MOST_SHARED = 2000
# With no set-up. So few that someone who never starts holds little up.
REVIEWS_A_PAIR = 10


def people(study: Study) -> QuerySet[Member]:
    return study.members.filter(kind=Member.Kind.PERSON, active=True).order_by("name")


def deal(team: Sequence[int], seats: Iterable[int]) -> Iterator[list[int]]:
    """Coders for each review in turn: the least busy, with those whom they have met least."""
    load: Counter[int] = Counter()
    met: Counter[tuple[int, int]] = Counter()
    for wanted in seats:
        chosen: list[int] = []
        for _ in range(min(wanted, len(team))):
            costs = {one: (sum(met[one, other] for other in chosen), load[one]) for one in team}
            chosen.append(min((one for one in team if one not in chosen), key=costs.__getitem__))
        load.update(chosen)
        met.update((one, other) for one in chosen for other in chosen)
        yield chosen


@transaction.atomic
def share_out(actor: Member, batch: Batch, team: Sequence[Member]) -> int:
    """Deals the batch's unbegun reviews among the team, and says how many. With no team, frees them."""
    actor.require(Role.MANAGER)
    take_turn(actor)
    if 0 < len(team) < batch.coders:
        raise Refusal(f"Each review needs {batch.coders} coders, so choose at least that many people.")
    dealt = _deal_again(actor.study, unbegun(batch), team, MOST_SHARED if team else 0)
    batch.shared = True
    batch.save(update_fields=["shared"])
    actor.log("shared out a batch", batch=batch.pk, team=[member.pk for member in team], reviews=dealt)
    return dealt


@transaction.atomic
def keep_overlap(member: Member) -> None:
    """Keeps a few reviews for each pair of coders. Call it when a coder joins, or reviews are queued."""
    take_turn(member)
    study = member.study
    team = list(people(study).filter(role=Role.CODER))
    if batches := study.batches.filter(shared=False, coders__range=(2, len(team) - 1)):
        most = min(REVIEWS_A_PAIR * math.comb(len(team), 2), MOST_SHARED)
        _deal_again(study, unbegun(*batches), team, most)


def _deal_again(study: Study, reviews: QuerySet[Review], team: Sequence[Member], most: int) -> int:
    release(_work(study).filter(state=State.RESERVED, review__in=reviews))
    first = reviews.filter(coders_needed__gt=1).order_by("batch_id", "key")
    rows = list(first.values_list("pk", "text_key", "coders_needed")[:most])
    seen = set(Exposure.objects.filter(member__in=team).values_list("member_id", "text_key"))
    hands = deal([member.pk for member in team], [needed for _, _, needed in rows])
    _reserve(
        (review_id, coder_id)
        for (review_id, text_key, _), hand in zip(rows, hands, strict=True)
        for coder_id in hand
        if (coder_id, text_key) not in seen
    )
    return len(rows)


@transaction.atomic
def reassign(actor: Member, work: QuerySet[Assignment], to: Member | None = None) -> tuple[int, int]:
    """Puts claims, reservations and skips back in the queue, kept for `to` where they can code them.

    Returns how many were put back, and how many of those were kept.
    """
    actor.require(Role.MANAGER)
    take_turn(actor)
    movable = work & _work(actor.study).filter(state__in=[State.RESERVED, State.CLAIMED, State.SKIPPED])
    rows, kept = list(movable.order_by("pk").values_list("pk", "review_id")), 0
    for chunk in chunks(rows):
        review_ids = [review_id for _, review_id in chunk]
        reviews = lock(review_ids)
        these = Assignment.objects.filter(pk__in=[pk for pk, _ in chunk])
        these.filter(state=State.SKIPPED).update(state=State.RELEASED, skip_reason="")
        settle(reviews)
        release(these)
        if to:
            free = unseen_by(to, Review.objects.filter(pk__in=review_ids, open_seats__gt=0))
            new_to_them = free.exclude(assignments__coder=to).order_by("batch_id", "key")
            kept += _reserve((review_id, to.pk) for review_id in new_to_them.values_list("pk", flat=True))
    actor.log("reassigned work", reviews=len(rows), to=to.pk if to else None, kept=kept)
    return len(rows), kept


def _work(study: Study) -> QuerySet[Assignment]:
    return Assignment.objects.filter(coder__in=study.members.all(), purpose=Assignment.Purpose.WORK)


def _reserve(seats: Iterable[tuple[int, int]]) -> int:
    until = timezone.now() + RESERVATION_LIFE
    reservations = [
        Assignment(review_id=review_id, coder_id=coder_id, state=State.RESERVED, expires_at=until)
        for review_id, coder_id in seats
    ]
    for chunk in chunks(reservations):
        reviews = lock({each.review_id for each in chunk})
        Assignment.objects.bulk_create(chunk)
        settle(reviews)
    return len(reservations)
