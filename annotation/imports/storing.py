"""What storing reviews and storing codings share: a chunk at a time, each in a short transaction."""

import time
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Sequence
from datetime import timedelta
from itertools import islice
from operator import attrgetter
from typing import Any, ClassVar

import msgspec
from django.db import connection, models, transaction
from django.utils import timezone

from annotation.coding.claims import CLAIM_LIFE
from annotation.coding.turns import hold_imports
from annotation.files.reviews import Record
from annotation.imports import reports
from annotation.imports.planning import Planned
from annotation.imports.reading import Entry
from annotation.models import Assignment, Batch, Import, Review, Study
from annotation.signals import reviews_added

PAUSE_FOR_CODERS = 0.25  # seconds, which leaves them the write lock nine tenths of the time
LATELY = timedelta(minutes=2)
MOST_PIECES = 20
ERASED = "Erased on request"


class Store(ABC):
    """One chunk. Making it does the slow work, so that `save` holds the write lock only briefly.

    All that outlasts a chunk is in the report, so another process can store the next.
    """

    PIECE: ClassVar[int]  # rows that hold the write lock for a few hundredths of a second

    def __init__(self, report: Import, chunk: list[Planned]) -> None:
        self.report, self.actor, self.study, self.chunk = report, report.by, report.study, chunk
        blank = Review(study=report.study, source=report.file_name)
        self.reviews = {
            at: _to_review(blank, entry.read)
            for at, (entry, *_) in enumerate(chunk)
            if isinstance(entry.read, Record)
        }

    @classmethod
    def store_all(cls, report: Import, planned: Iterable[Planned]) -> Import:
        """If this is interrupted, the same file again adds the rest."""
        rest = iter(planned)
        while chunk := list(islice(rest, cls.PIECE * pieces_next())):
            cls(report, chunk).save()
        return cls.finish(report)

    @transaction.atomic
    def save(self) -> None:
        hold_imports(self.study)
        erased = set(self.study.erasures.values_list("text_key", flat=True))
        for at, review in list(self.reviews.items()):
            if review.text_key in erased:
                self.chunk[at] = Planned(Entry(self.chunk[at].entry.place, [], ERASED), skip=ERASED)
                del self.reviews[at]
        added, skips = self.add()
        reports.account(self.report, added, skips)

    @abstractmethod
    def add(self) -> tuple[int, list[Planned]]:
        """Gives how many were added, and the rows that were skipped."""

    @classmethod
    @abstractmethod
    def finish(cls, report: Import) -> Import: ...

    def count(self, what: str, more: int) -> None:
        self.report.progress[what] = self.report.progress.get(what, 0) + more

    def batch(self, **details: Any) -> Batch:
        """The import's own, which is not saved until it has reviews."""
        batches = self.study.batches.select_for_update(no_key=True)  # a manager may be closing it
        begun = batches.filter(pk=self.report.progress.get("batch"), closed_at=None).first()
        name, coders = self.report.file_name[:200], self.study.coders_per_review
        return begun or Batch(study=self.study, name=name, coders=coders, created_by=self.actor, **details)

    def add_missing(self, reviews: Sequence[Review]) -> set[str]:
        """Stores those that the study lacks, and gives their keys."""
        keys = [review.key for review in reviews]
        stored = set(self.study.reviews.filter(key__in=keys).values_list("key", flat=True))
        missing: dict[str, Review] = {}
        for review in reviews:
            if review.key not in stored:
                missing.setdefault(review.key, review)
        if missing:
            _insert(missing.values())
            reviews_added.send(Study, study=self.study)
        return set(missing)


def pieces_next() -> int:
    """How many pieces to store next. While people are coding, that is one, after a pause for their saves."""
    renewed = timezone.now() + CLAIM_LIFE  # each save renews the coder's claims
    if not Assignment.objects.filter(expires_at__range=(renewed - LATELY, renewed)).exists():
        return MOST_PIECES
    time.sleep(PAUSE_FOR_CODERS)
    return 1


def _to_review(blank: Review, record: Record) -> Review:
    """A copy of `blank`, filled in. Django's constructor would take a quarter of an import's time."""
    review = Review.__new__(Review)
    vars(review).update(
        vars(blank),
        source_id=record.id,
        text=record.text,
        drug=record.drug,
        condition=record.condition,
        rating=record.rating,
        rating_scale=record.rating_scale,
        sections=record.sections,
        extra=record.extra,
    )
    return review.identify()


def _insert(reviews: Collection[Review]) -> None:
    """As `bulk_create`, which would hold the write lock three times as long while it built its SQL."""
    fields = [field for field in Review._meta.concrete_fields if not field.primary_key]
    json_at = [index for index, field in enumerate(fields) if isinstance(field, models.JSONField)]
    rows = list(map(list, map(attrgetter(*(field.attname for field in fields)), reviews)))
    for row in rows:
        for index in json_at:
            row[index] = msgspec.json.encode(row[index]).decode()
    columns = ", ".join(connection.ops.quote_name(str(field.column)) for field in fields)
    values = ", ".join(["%s"] * len(fields))
    with connection.cursor() as cursor:
        cursor.executemany(f"INSERT INTO {Review._meta.db_table} ({columns}) VALUES ({values})", rows)
