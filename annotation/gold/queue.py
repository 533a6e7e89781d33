"""Which reviews a member may adjudicate, and which comes next."""

from dataclasses import dataclass
from datetime import timedelta

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from annotation.coding.blindness import expose
from annotation.gold import topics
from annotation.models import Assignment, Dispute, Member, Review

IN_HAND = timedelta(minutes=10)


@dataclass(frozen=True)
class Filters:
    kind: str = ""
    label: str = ""
    coder: int | None = None
    ties: bool = False  # the ties that wait for a further coder, in place of the rest


def adjudicable(member: Member) -> QuerySet[Review]:
    """The reviews that are waiting for this member to decide them."""
    return Review.objects.filter(pk__in=disputes(member, Filters()).values("review"))


def disputes(member: Member, filters: Filters) -> QuerySet[Dispute]:
    found = member.study.disputes.filter(impartial(member, "review"), with_further_coder=filters.ties)
    for topic in filter(None, [filters.kind, filters.label]):
        found = found.filter(topics__contains=topics.line(topic))
    if filters.coder:
        found = found.filter(review__in=_coded().filter(coder=filters.coder).values("review"))
    return found.order_by("review_id") if member.can_adjudicate else found.none()


def listed(member: Member, page: QuerySet[Dispute], filters: Filters) -> list[Dispute]:
    """A page of `disputes` with their reviews, for someone who is about to see it."""
    rows = list(page.select_related("review").order_by("review_id"))
    if filters.label:
        # To be listed under a label is to show it.
        expose(member, [dispute.review.text_key for dispute in rows])
    return rows


def decided(member: Member) -> QuerySet[Review]:
    return member.study.reviews.filter(impartial(member, "pk"), gold__isnull=False)


def impartial(member: Member, review: str) -> Q:
    """Keeps the rows whose `review` the member did not code; in a consensus study, all rows."""
    if member.study.consensus:
        return Q()
    # A coder named in a file is taken to be the member of that name.
    selves = member.study.members.filter(
        Q(pk=member.pk) | Q(kind=Member.Kind.IMPORTED, name__iexact=member.name)
    )
    coders = list(selves.filter(Exists(_coded().filter(coder=OuterRef("pk")))).values_list("pk", flat=True))
    # Most adjudicators have coded nothing, and are spared a look-up for every row.
    return ~Q(Exists(_coded().filter(review=OuterRef(review), coder__in=coders))) if coders else Q()


def following(member: Member, filters: Filters, after: int = 0) -> int | None:
    """The next review to decide, going round the queue. Those that someone else has open come last."""
    waiting = disputes(member, filters).exclude(review=after).values_list("review", flat=True)
    free = waiting.filter(Q(opened_by=None) | Q(opened_by=member) | Q(opened_at__lt=timezone.now() - IN_HAND))
    return free.filter(review__gt=after).first() or free.first() or waiting.first()


def take_in_hand(member: Member, dispute: Dispute) -> bool:
    """Notes that the member has it open, unless someone else has. Nobody is locked out by this."""
    now = timezone.now()
    if dispute.opened_at and dispute.opened_at > now - IN_HAND and dispute.opened_by_id != member.pk:
        return False
    Dispute.objects.filter(pk=dispute.pk).update(opened_by=member, opened_at=now)
    return True


def _coded() -> QuerySet[Assignment]:
    return Assignment.objects.filter(latest__isnull=False)
