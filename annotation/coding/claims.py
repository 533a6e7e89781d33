"""Claims: a coder's hold on one of a review's seats."""

from datetime import timedelta

from django.db import connection, transaction
from django.db.models import Exists, F, OuterRef, QuerySet
from django.utils import timezone

from annotation.gold.settling import lock, settle
from annotation.models import Assignment, Member, Review, Role, Study

CLAIM_LIFE = timedelta(minutes=30)
MOST_CLAIMS = 2  # the review on screen, and the next


@transaction.atomic
def claim(coder: Member) -> list[Assignment]:
    """The reviews that the coder holds, in order, topped up from the queue."""
    coder.require(Role.CODER)
    take_turn(coder)
    now = timezone.now()
    release(Assignment.objects.filter(coder__study=coder.study_id, expires_at__lt=now).exclude(coder=coder))
    mine = coder.assignments.filter(state=Assignment.State.CLAIMED)
    held = mine.update(expires_at=now + CLAIM_LIFE)
    while held < MOST_CLAIMS and (review_id := _next_for(coder)):
        if Review.objects.filter(pk=review_id, open_seats__gt=0).update(open_seats=F("open_seats") - 1):
            claimed = {"state": Assignment.State.CLAIMED, "expires_at": now + CLAIM_LIFE}
            coder.assignments.update_or_create(review_id=review_id, defaults=claimed)
            held += 1
    return list(mine.select_related("review__suggestion", "review__batch").order_by("pk"))


def take_turn(member: Member) -> None:
    """Routing in a study happens one transaction at a time. Call this before locking any review."""
    if connection.features.has_select_for_update:  # otherwise a transaction already holds every row
        Study.objects.select_for_update(no_key=True).filter(pk=member.study_id).exists()


def open_to(coder: Member, reviews: QuerySet[Review]) -> QuerySet[Review]:
    """Those of the reviews that this coder has neither had nor seen the labels of."""
    had = coder.assignments.filter(review=OuterRef("pk")).exclude(state=Assignment.State.RELEASED)
    seen = coder.exposures.filter(text_key=OuterRef("text_key"))
    return reviews.filter(~Exists(had), ~Exists(seen))


def _next_for(coder: Member) -> int | None:
    ready = open_to(coder, Review.objects.filter(open_seats__gt=0, prepared=True))
    ready = ready.order_by("key").values_list("pk", flat=True)
    for batch in coder.study.batches.order_by("pk"):
        if review_id := ready.filter(batch=batch).first():
            return review_id
    return None


@transaction.atomic
def release(assignments: QuerySet[Assignment]) -> None:
    """Gives the seats of these claims back. Their drafts stay, and late work is still accepted."""
    claims = assignments.filter(state=Assignment.State.CLAIMED)
    if review_ids := list(claims.values_list("review_id", flat=True)):
        reviews = lock(review_ids)
        claims.filter(review__in=reviews).update(state=Assignment.State.RELEASED, expires_at=None)
        settle(reviews)
