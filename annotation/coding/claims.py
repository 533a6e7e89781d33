"""Claims: a coder's hold on one of a review's seats."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from itertools import islice

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from annotation.chunks import chunks
from annotation.coding import routing
from annotation.coding.turns import take_turn
from annotation.gold.settling import lock, settle
from annotation.models import Assignment, Member, Role
from annotation.training import rounds

CLAIM_LIFE = timedelta(minutes=30)
RESERVATION_LIFE = timedelta(days=14)  # from the day when its coder last worked
MOST_CLAIMS = 2  # the review on screen, and the next

State, Purpose = Assignment.State, Assignment.Purpose


@transaction.atomic(savepoint=False)
def claim(coder: Member) -> list[Assignment]:
    """The reviews that the coder holds, in order, topped up from the queue."""
    coder.require(Role.CODER)
    take_turn(coder)
    now = timezone.now()
    if routing.others_have_lapsed(coder, now):
        lapsed = Assignment.objects.filter(coder__study=coder.study_id, expires_at__lt=now)
        release(lapsed.exclude(coder=coder))
    return _top_up(coder, now)


def claim_beside_others(coder: Member) -> list[Assignment]:
    """The same, in the shared turn of a save. An empty list is not final: end the turn, then call `claim`."""
    now = timezone.now()
    return [] if routing.others_have_lapsed(coder, now) else _top_up(coder, now)


def _top_up(coder: Member, now: datetime) -> list[Assignment]:
    held, place = routing.held_by(coder)
    if coder.in_training:
        coder.refresh_from_db(fields=["trained"])  # they may have passed a moment ago
    if coder.in_training and not held and (review_id := rounds.next_in_training(coder)):
        # One at a time, since the feedback on each comes before the next.
        routing.hold(coder, review_id, Purpose.TRAINING)
        held.append(review_id)
    if not coder.in_training:
        held += islice(_take_work(coder, place, now), max(MOST_CLAIMS - len(held), 0))
    routing.renew(coder, until=now + CLAIM_LIFE)
    mine = coder.assignments.filter(state=State.CLAIMED).select_related("review__suggestion", "review__batch")
    claims = {each.review_id: each for each in mine}
    return [claims[review_id] for review_id in held if review_id in claims]


@transaction.atomic
def release(assignments: QuerySet[Assignment]) -> None:
    """Gives back the seats of these claims and reservations. Drafts stay, and late work is still accepted."""
    seats = assignments.filter(state__in=[State.CLAIMED, State.RESERVED])
    for chunk in chunks(seats.order_by("review_id").values_list("pk", "review_id")):
        reviews = lock({review_id for _, review_id in chunk})
        these = Assignment.objects.filter(pk__in=[pk for pk, _ in chunk])
        these.filter(state=State.RESERVED).delete()  # never shown, so there is no work to come
        these.filter(state=State.CLAIMED).update(state=State.RELEASED, expires_at=None)
        settle(reviews)


def _take_work(coder: Member, place: routing.Place, now: datetime) -> Iterator[int]:
    """Claims one review each time that it is asked: those kept for this coder, then any that are free."""
    while kept := routing.next_reserved(coder, before=now + RESERVATION_LIFE - timedelta(days=1)):
        review_id, due_for_renewal = kept
        if due_for_renewal:
            coder.assignments.filter(state=State.RESERVED).update(expires_at=now + RESERVATION_LIFE)
        yield from _take_check(coder, review_id)
        routing.hold(coder, review_id, Purpose.WORK)
        yield review_id
    while free := routing.next_free(coder, place):
        review_id, place = free
        yield from _take_check(coder, review_id)
        routing.take_seat(coder, review_id)
        routing.hold(coder, review_id, Purpose.WORK)
        yield review_id


def _take_check(coder: Member, before_id: int) -> Iterator[int]:
    if review_id := rounds.next_check(coder, before_id):
        routing.hold(coder, review_id, Purpose.CHECK)
        yield review_id
