from typing import Annotated, Any

import msgspec
from django.shortcuts import get_object_or_404
from msgspec import UNSET, Meta
from rest_framework.request import Request

from annotation.coding.blindness import expose
from annotation.erasure.actions import erase
from annotation.models import Assignment, Member, Review, Role, Split, Stage
from annotation.reviews.searching import SearchForm
from annotation.reviews.showing import open_review
from drugreviews.api.errors import cleaned
from drugreviews.api.operations import operation
from drugreviews.api.paging import Page, Paged, page_of
from drugreviews.api.reading import Id, shape_of
from drugreviews.api.shapes import Clauses, GoldInfo, described_gold, filled

ReviewQuery = shape_of(
    SearchForm,
    "ReviewQuery",
    base=Paged,
    q=(
        Annotated[str, Meta(max_length=200, description="Words of its text, drug or condition, or its id.")],
        "",
    ),
    batch=(Id, UNSET),
    coder=(Annotated[Id, Meta(description="A member who has coded it.")], UNSET),
)


class ReviewInfo(msgspec.Struct):
    id: int
    key: Annotated[str, Meta(description="Its `review_key` in exports and releases.")]
    source_id: Annotated[str, Meta(description="Its id in the file that it came from.")]
    text: str
    drug: str
    condition: str
    sections: list[dict[str, Any]]
    split: Split
    stage: Stage
    batch_id: int | None


class CoderWork(msgspec.Struct):
    coder_id: int
    state: Assignment.State
    revision: int
    counted: Annotated[bool, Meta(description="It was coded blind, so counts toward agreement and gold.")]
    skip_reason: str
    clauses: Clauses | None


class ReviewDetails(ReviewInfo):
    hidden: Annotated[bool, Meta(description="You could still code it, so its rating and labels are null.")]
    rating: float | None
    rating_scale: float | None
    extra: dict[str, Any] | None
    gold: GoldInfo | None
    work: list[CoderWork]


class Erased(msgspec.Struct):
    erased: Annotated[int, Meta(description="How many reviews had this text.")]


@operation(Role.MANAGER, query=ReviewQuery)
def list_reviews(request: Request, member: Member, query: Paged) -> Page[ReviewInfo]:
    """Find reviews.

    The list has no ratings or labels, so reading it does not keep you from coding.
    """
    cleaned(form := SearchForm(member.study, query.given()))
    ids = list(form.review_ids(after=query.cursor)[: query.limit + 1])
    return page_of(
        request,
        query,
        Review.objects.filter(pk__in=ids),
        lambda page: [ReviewInfo(*row) for row in page.values_list(*ReviewInfo.__struct_fields__)],
    )


@operation(Role.MANAGER)
def get_review(member: Member, review_id: int) -> ReviewDetails:
    """A review, with its rating, codings and gold unless you could still code it."""
    return _details(member, _found(member, review_id))


@operation(Role.MANAGER)
def reveal_review(member: Member, review_id: int) -> ReviewDetails:
    """See a review's rating and labels anyway.

    You will no longer be given it to code.
    """
    review = _found(member, review_id)
    expose(member, [review.text_key])
    return _details(member, review)


@operation(Role.MANAGER, heavy=True)
def erase_review(member: Member, review_id: int) -> Erased:
    """Erase a review on request.

    Its copies, codings and gold go too, and releases that held it get a new revision. It cannot be undone.
    """
    return Erased(erase(member, _found(member, review_id).pk))


def _found(member: Member, review_id: int) -> Review:
    return get_object_or_404(member.study.reviews.select_related("gold__decided_by"), pk=review_id)


def _details(member: Member, review: Review) -> ReviewDetails:
    assignments, hidden = open_review(member, review)
    work = [
        filled(
            CoderWork,
            each,
            counted=each.independent_id is not None,
            clauses=each.latest.clauses if each.latest and not hidden else None,
        )
        for each in assignments
    ]
    telling = (
        dict.fromkeys(["rating", "rating_scale", "extra", "gold"])
        if hidden
        else {"gold": review.gold and described_gold(review.gold)}
    )
    return filled(ReviewDetails, review, hidden=hidden, work=work, **telling)
