"""A study's parsed reviews, a few at a time. Whatever learns or mines reads the development split only."""

from collections.abc import Iterator

from django.db.models import QuerySet

from annotation.chunks import chunks
from annotation.models import Review, Split, Study
from scoring.language.tree import Tree
from scoring.parsed import Parsed

ABOUT = ("drug", "condition", "rating", "rating_scale", "sections")


def gold_reviews(study: Study, split: Split = Split.DEVELOPMENT) -> Iterator[Parsed]:
    return parsed(study.reviews.filter(split=split, gold__isnull=False), "gold__clauses")


def development_reviews(study: Study) -> Iterator[Parsed]:
    """Coded or not, in the machine's clauses."""
    return parsed(study.reviews.filter(split=Split.DEVELOPMENT), "suggestion__clauses")


def parsed(reviews: QuerySet[Review], clauses: str) -> Iterator[Parsed]:
    """Leaves out those that have no parse, or not yet."""
    ready = reviews.filter(parse__data__isnull=False, **{f"{clauses}__isnull": False}).order_by("pk")
    for chunk in chunks(list(ready.values_list("pk", flat=True))):
        rows = ready.filter(pk__in=chunk).values_list("pk", "parse__data", "text", clauses, *ABOUT)
        for pk, data, text, *rest in rows:
            yield Parsed(pk, Tree.from_bytes(bytes(data), text), *rest)
