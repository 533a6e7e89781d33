"""What a study holds at one moment, as lines of a codings file.

Reviews, codings and gold decisions never change once stored. So the ids from a single query are a
consistent snapshot, and can be fetched at leisure with no transaction held open.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from django.db import models
from django.db.models import F, Max, QuerySet

from annotation.chunks import chunks
from annotation.files.clause_rows import Line
from annotation.files.codings import to_json
from annotation.files.reviews import Record
from annotation.models import Assignment, Coding, Gold, Review, Stage, Study

REVIEW_KEYS = ("review_key", "id", "drug", "condition", "rating", "rating_scale", "split")
REVIEW_FIELDS = (
    "key",
    "split",
    "text",
    "source_id",
    "drug",
    "condition",
    "rating",
    "rating_scale",
    "sections",
    "extra",
)


class What(models.TextChoices):
    GOLD = "gold"
    CODINGS = "codings"
    REVIEWS = "reviews"


@dataclass(frozen=True)
class Snapshot:
    study: Study
    what: What
    ids: list[int]  # of gold decisions, codings or reviews, in the order of the reviews

    def review_values(self, field: str) -> Iterator[Any]:
        for chunk in chunks(self.ids):
            yield from (
                MODELS[self.what].objects.filter(pk__in=chunk).values_list(self._path + field, flat=True)
            )

    def count_clauses(self) -> int:
        rows = (MODELS[self.what].objects.filter(pk__in=chunk) for chunk in chunks(self.ids))
        return sum(len(clauses) for chunk in rows for clauses in chunk.values_list("clauses", flat=True))

    def lines(self) -> Iterator[Line]:
        own = OWN_FIELDS[self.what]
        fields = [*own.values(), *(self._path + field for field in REVIEW_FIELDS)]
        for chunk in chunks(self.ids):
            rows = MODELS[self.what].objects.filter(pk__in=chunk).values_list("pk", *fields)
            by_id = {row[0]: row[1:] for row in rows}
            for row in filter(None, map(by_id.get, chunk)):  # a review may have been erased since
                yield _line(self.what, dict(zip(own, row, strict=False)), *row[len(own) :])

    @property
    def _path(self) -> str:
        return "" if self.what == What.REVIEWS else "review__"


MODELS: dict[What, Any] = {What.GOLD: Gold, What.CODINGS: Coding, What.REVIEWS: Review}
OWN_FIELDS = {
    What.GOLD: {"decision": "method", "clauses": "clauses"},
    What.CODINGS: {"coder": "coder__name", "coding_id": "id", "clauses": "clauses"},
    What.REVIEWS: {},
}


def _line(what: What, own: Line, key: str, split: str, *review: Any) -> Line:
    text, id, drug, condition, rating, scale, sections, extra = review
    coder = "gold" if what == What.GOLD else own.pop("coder", "")
    record = Record(text, id, drug, condition, rating, scale and int(scale), coder=coder)
    # Even an empty list of sections tells an import to keep the text as it is.
    return to_json(record) | own | {"sections": sections, "extra": extra, "review_key": key, "split": split}


def in_force(study: Study, what: What) -> QuerySet[Any]:
    """The study's gold, its coders' latest work or its reviews, each with its id as `item`."""
    if what == What.CODINGS:
        work = Assignment.objects.filter(coder__in=study.members.all(), purpose=Assignment.Purpose.WORK)
        return work.filter(latest__isnull=False).annotate(item=F("latest")).order_by("review", "coder__name")
    if what == What.GOLD:
        return study.reviews.filter(gold__isnull=False).annotate(item=F("gold")).order_by("pk")
    return study.reviews.annotate(item=F("pk")).order_by("pk")


def take(study: Study, what: What, until: int | None = None) -> Snapshot:
    """`until` leaves out whatever has arrived since the item of that id."""
    items = in_force(study, what)
    if until is not None:
        items = items.filter(item__lte=until)
    return Snapshot(study, what, list(items.values_list("item", flat=True)))


def measure(study: Study, what: What) -> dict[str, int]:
    """How many `rows` there are, and the `until` that will give just those."""
    return in_force(study, what).aggregate(rows=models.Count("item"), until=Max("item", default=0))


def awaiting_adjudication(study: Study) -> int:
    return study.reviews.filter(stage=Stage.DISPUTED).count()
