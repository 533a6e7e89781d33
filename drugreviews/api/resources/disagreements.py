from typing import Annotated, Any

import msgspec
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from msgspec import UNSET, Meta, UnsetType
from rest_framework.request import Request

from annotation.gold.deciding import LONGEST_REASON
from annotation.models import Member, Role
from drugreviews.api.operations import operation
from drugreviews.api.paging import Page, Paged, page_of
from drugreviews.api.reading import Sent
from scoring.disagreements import actions, listing
from scoring.models.disagreements import Cause, Disagreement


class DisagreementQuery(Paged, kw_only=True):
    kind: Disagreement.Kind = Disagreement.Kind.POLARITY
    state: Disagreement.State = Disagreement.State.OPEN
    expected: Annotated[str, Meta(description="The gold label.")] | UnsetType = UNSET
    predicted: str | UnsetType = UNSET
    rule: Annotated[str, Meta(description="The rule that decided the score.")] | UnsetType = UNSET
    word: Annotated[str, Meta(description="The word that decided the score.")] | UnsetType = UNSET
    cause: Annotated[str, Meta(description="A tagged or suggested cause, or `untagged`.")] | UnsetType = UNSET
    drug: Annotated[str, Meta(description="Part of the drug or the condition.")] | UnsetType = UNSET


class DisagreementInfo(msgspec.Struct):
    id: int
    review_id: int
    clause: str
    start: int
    end: int
    kind: str
    state: str
    expected: str
    predicted: str
    value: float | None
    error: str
    rule: str
    word: str
    version: int
    cause: str
    suggested_cause: str
    trace: dict[str, Any] | None
    history: list[dict[str, Any]]


class Tag(Sent):
    cause: Cause | None


class Objection(Sent):
    reason: Annotated[str, Meta(max_length=LONGEST_REASON)] = ""


@operation(Role.MANAGER)
def list_disagreements(request: Request, member: Member, query: DisagreementQuery) -> Page[DisagreementInfo]:
    """The development clauses on which the scorer differs from gold.

    You are not given the listed reviews to code, and later gold for them is marked as made after the scorer.
    """
    filters = {name: value for name, value in query.given().items() if name in listing.FILTERS}
    return page_of(request, query, listing.find(member.study, **filters), lambda page: _shown(member, page))


@operation(Role.MANAGER)
def get_disagreement(member: Member, disagreement_id: int) -> DisagreementInfo:
    """One disagreement, with its trace and history."""
    return _shown(member, _found(member, disagreement_id))[0]


@operation(Role.MANAGER)
def tag_disagreement(member: Member, disagreement_id: int, body: Tag) -> DisagreementInfo:
    """Say why the scorer is wrong. Null takes the tag off."""
    found = _found(member, disagreement_id)
    actions.tag(member, disagreement_id, body.cause or "")
    return _shown(member, found)[0]


@operation(Role.MANAGER)
def gold_is_wrong(member: Member, disagreement_id: int, body: Objection) -> None:
    """Send its review back to adjudication."""
    _found(member, disagreement_id)
    actions.gold_is_wrong(member, disagreement_id, body.reason)


def _found(member: Member, disagreement_id: int) -> QuerySet[Disagreement]:
    get_object_or_404(found := listing.visible(member.study).filter(pk=disagreement_id))
    return found


def _shown(member: Member, found: QuerySet[Disagreement]) -> list[DisagreementInfo]:
    rows = list(found.select_related("review").prefetch_related("turns"))
    listing.shown(member, rows)
    return [
        msgspec.convert(listing.as_json(row) | {"review_id": row.review_id}, DisagreementInfo) for row in rows
    ]
