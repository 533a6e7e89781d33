"""Gold clauses that the codebook shows as examples."""

from dataclasses import dataclass

from django.db import transaction
from django.db.models import Exists, OuterRef

from annotation.clauses import Clause, span
from annotation.coding.blindness import expose
from annotation.errors import Refusal
from annotation.models import Member, Review, Role, Split


@dataclass(frozen=True)
class Shown:
    id: int
    review: Review
    clause: Clause
    reason: str


def why_not(review: Review) -> str:
    """Why this review can give no example, if it cannot."""
    if review.split == Split.TEST:
        # Whoever refines the scorer reads the codebook too.
        return "This review is held back to test the scorer, so it cannot be an example."
    return ""


@transaction.atomic
def add(actor: Member, review_id: int, start: int, end: int) -> None:
    actor.require(Role.ADJUDICATOR)
    review = actor.study.reviews.select_related("gold").filter(pk=review_id).first()
    if review is None or review.gold is None or (start, end) not in map(span, review.gold.clauses):
        raise Refusal("Only a clause of a gold review can be an example.")
    if reason := why_not(review):
        raise Refusal(reason)
    if actor.study.examples.get_or_create(review=review, start=start, end=end)[1]:
        # At once, so that nobody is given it as a check and then finds its answer in the codebook.
        for member in actor.study.members.filter(kind=Member.Kind.PERSON):
            expose(member, [review.text_key])
        actor.log("added a codebook example", review=review.pk, start=start, end=end)


@transaction.atomic
def remove(actor: Member, example_id: int) -> None:
    actor.require(Role.ADJUDICATOR)
    if example := actor.study.examples.filter(pk=example_id).first():
        actor.log("removed a codebook example", review=example.review_id)
        example.delete()


def shown_to(member: Member) -> list[Shown]:
    """The examples, labelled as their gold is today. One whose review is reopened or re-split is left out."""
    examples = member.study.examples.select_related("review__gold").annotate(
        seen=Exists(member.exposures.filter(text_key=OuterRef("review__text_key")))
    )
    if unseen := [example.review.text_key for example in examples if not example.seen]:
        expose(member, unseen)
    return [
        Shown(example.pk, example.review, clause, clause["meta"].get("note") or gold.reason)
        for example in sorted(examples, key=lambda example: example.pk)
        if (gold := example.review.gold)
        for clause in gold.clauses
        if span(clause) == (example.start, example.end)
    ]
