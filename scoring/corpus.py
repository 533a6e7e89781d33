"""A study's parsed reviews, a few at a time. Whatever learns or mines reads the development split only."""

from collections.abc import Iterable, Iterator

from django.db.models import QuerySet
from msgspec.structs import replace

from annotation.chunks import chunks
from annotation.models import Gold, Review, Split, Study
from scoring.language.tree import Tree
from scoring.parsed import Parsed
from scoring.preparation import REVIEWS_PER_STEP, prepare_reviews

ABOUT = ("drug", "condition", "rating", "rating_scale", "sections")


def gold_reviews(study: Study, split: Split = Split.DEVELOPMENT) -> Iterator[Parsed]:
    return parsed(study.reviews.filter(split=split, gold__isnull=False), "gold__clauses")


def as_decided(golds: Iterable[Gold]) -> list[Parsed]:
    """In the clauses of these decisions, even where a review has been decided again since."""
    clauses = {gold.review_id: gold.clauses for gold in golds}
    reviews = parsed(Review.objects.filter(pk__in=clauses), "suggestion__clauses")
    return [replace(review, clauses=clauses[review.id]) for review in reviews]


def parsed(reviews: QuerySet[Review], clauses: str) -> Iterator[Parsed]:
    """`clauses` names the column to take them from. Leaves out reviews that have no parse, or not yet."""
    ready = reviews.filter(parse__data__isnull=False, **{f"{clauses}__isnull": False}).order_by("pk")
    for chunk in chunks(list(ready.values_list("pk", flat=True))):
        rows = ready.filter(pk__in=chunk).values_list("pk", "parse__data", "text", clauses, *ABOUT)
        for pk, data, text, *rest in rows:
            yield Parsed(pk, Tree.from_bytes(bytes(data), text), *rest)


def parse_some(reviews: QuerySet[Review]) -> bool:
    """A step's worth of those not parsed yet, as imported gold may not be. Returns whether there were any."""
    prepare_reviews(unparsed := list(reviews.filter(parse=None)[:REVIEWS_PER_STEP]))
    return bool(unparsed)


def parse_all(reviews: QuerySet[Review]) -> None:
    while parse_some(reviews):
        pass
