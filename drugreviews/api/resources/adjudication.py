from typing import Annotated

import msgspec
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from msgspec import UNSET, Meta, UnsetType
from rest_framework.request import Request

from annotation.coding.shown import review_json
from annotation.gold import deciding, queue, topics
from annotation.gold.comparing import Stretch, compare
from annotation.gold.forms import QueueForm
from annotation.models import Dispute, Gold, Member, Review, Role
from drugreviews.api.errors import cleaned
from drugreviews.api.operations import operation
from drugreviews.api.paging import Page, Paged, page_of
from drugreviews.api.reading import Id, Sent
from drugreviews.api.shapes import BlindReview, Clauses, GoldInfo, described_gold

Reason = Annotated[str, Meta(max_length=deciding.LONGEST_REASON)]


class DisputeQuery(Paged, kw_only=True):
    kind: Annotated[str, Meta(description="Any of a dispute's `kinds`, such as `question:polarity`.")] = ""
    label: Annotated[
        str, Meta(description="Such as `label:polarity:neutral`. You are not given those listed to code.")
    ] = ""
    coder: Id | UnsetType = UNSET
    ties: Annotated[bool, Meta(description="Only the ties that wait for a further coder.")] = False


class DisputeInfo(msgspec.Struct):
    review_id: int
    text: str
    drug: str
    kinds: list[str]


class DecisionQuery(Paged, kw_only=True):
    method: Gold.Method | UnsetType = UNSET
    stale: Annotated[bool, Meta(description="Only those where a coding has changed since.")] = False


class DecisionInfo(msgspec.Struct):
    review_id: int
    method: Gold.Method
    decided_by: str | None
    stale: bool


class CaseQuery(Sent):
    names: Annotated[bool, Meta(description="Name the coders, in place of “Coder A”.")] = False


class Case(msgspec.Struct):
    review: BlindReview
    open: Annotated[bool, Meta(description="It awaits a decision.")]
    seen: Annotated[str, Meta(description="Send this with your decision.")]
    authors: list[str]
    stretches: list[Stretch]
    gold: GoldInfo | None


class NewDecision(Sent):
    clauses: Clauses
    seen: str
    reason: Reason = ""


class NewReopening(Sent):
    reason: Reason = ""
    gold_id: (
        Annotated[Id, Meta(description="The decision that you saw, lest another has replaced it.")] | None
    ) = None


@operation(Role.ADJUDICATOR)
def list_disputes(request: Request, member: Member, query: DisputeQuery) -> Page[DisputeInfo]:
    """The reviews that wait for you to adjudicate them."""
    cleaned(form := QueueForm(query.given() | {"names": True}, member.study))
    kinds = {kind: kind for kind in topics.kinds(member.study.scheme)}

    def described(page: QuerySet[Dispute]) -> list[DisputeInfo]:
        disputes = queue.listed(member, page, form.filters)
        return [
            DisputeInfo(each.pk, each.review.text, each.review.drug, topics.named(each.topics, kinds))
            for each in disputes
        ]

    return page_of(request, query, queue.disputes(member, form.filters), described)


@operation(Role.ADJUDICATOR)
def list_decisions(request: Request, member: Member, query: DecisionQuery) -> Page[DecisionInfo]:
    """The gold reviews, and how each was decided."""
    reviews = queue.decided(member)
    if query.method:
        reviews = reviews.filter(gold__method=query.method)
    if query.stale:
        reviews = reviews.filter(gold_stale=True)
    columns = ("pk", "gold__method", "gold__decided_by__name", "gold_stale")
    return page_of(
        request, query, reviews, lambda page: [DecisionInfo(*row) for row in page.values_list(*columns)]
    )


@operation(Role.ADJUDICATOR)
def get_case(member: Member, review_id: int, query: CaseQuery) -> Case:
    """A coded review's codings, side by side.

    Each stretch has the versions that coders gave, and a proposal. Once you have seen this, you are not
    given the review to code.
    """
    review = _found(member, review_id)
    work, is_open = deciding.show_work(member, review), deciding.is_open(review)
    _, earlier = deciding.background(review)
    comparison = compare(review, work, earlier if is_open else None, names=query.names)
    return Case(
        review=msgspec.convert(review_json(review), BlindReview),
        open=is_open,
        seen=deciding.standing(review, work),
        authors=comparison.authors,
        stretches=comparison.stretches,
        gold=described_gold(review.gold) if review.gold else None,
    )


@operation(Role.ADJUDICATOR)
def decide(member: Member, review_id: int, body: NewDecision) -> GoldInfo:
    """Make these clauses the review's gold."""
    review = _found(member, review_id)
    return described_gold(
        deciding.decide(member, review.pk, body.clauses, seen=body.seen, reason=body.reason)
    )


@operation(Role.ADJUDICATOR)
def reopen(member: Member, review_id: int, body: NewReopening) -> None:
    """Send a gold review back to adjudication."""
    deciding.reopen(member, _found(member, review_id).pk, body.reason, gold_id=body.gold_id)


def _found(member: Member, review_id: int) -> Review:
    return get_object_or_404(member.study.reviews.select_related("gold__decided_by"), pk=review_id)
