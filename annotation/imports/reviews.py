"""Storing a file's reviews."""

from collections.abc import Collection, Sequence
from operator import attrgetter

import msgspec
from django.db import connection, models, transaction

from annotation.batches.queueing import queue
from annotation.batches.sharing import keep_overlap
from annotation.chunks import chunks
from annotation.files.reviews import Record
from annotation.imports import reports
from annotation.imports.reading import Entry, Reading
from annotation.imports.reports import ALREADY_HERE, REPEATED, Skip
from annotation.models import Batch, Import, Member, Review, Stage, Study
from annotation.signals import reviews_added

# Preparing this many takes long enough for a coder who is waiting for SQLite's write lock to get it.
REVIEWS_AT_ONCE = 2_500


def import_reviews(actor: Member, reading: Reading, *, queue_for_coding: bool = True) -> Import:
    """Adds the reviews that the study lacks.

    Each chunk is a transaction of its own, so coders are not kept waiting. If the import is
    interrupted, the same file again adds the rest.
    """
    report = reports.begin(actor, reading, Import.Kind.REVIEWS)
    batch = Batch(name=report.file_name[:200], coders=actor.study.coders_per_review)
    earlier: set[str] = set()
    queued = 0
    for entries in chunks(reading.entries, REVIEWS_AT_ONCE):
        rows = [each.read if isinstance(each.read, str) else to_review(report, each.read) for each in entries]
        reviews = [row for row in rows if isinstance(row, Review)]
        with transaction.atomic():
            new = add_missing(actor.study, reviews)
            reports.account(report, len(new), _skips(entries, rows, new, earlier))
            if queue_for_coding and (review_ids := _to_queue(actor.study, reviews)):
                queue(actor, batch, review_ids)
                queued += len(review_ids)
    if queued:
        keep_overlap(actor)
        report.notes.append(f"Queued for coding: {queued:,}.")
    if queue_for_coding and report.added > queued:
        report.notes.append(
            f"Not queued, since another review has the same words: {report.added - queued:,}."
        )
    return reports.finish(report)


def to_review(report: Import, record: Record) -> Review:
    return Review(
        study=report.study,
        source=report.file_name,
        source_id=record.id,
        text=record.text,
        drug=record.drug,
        condition=record.condition,
        rating=record.rating,
        rating_scale=record.rating_scale,
        sections=record.sections,
        extra=record.extra,
    ).identify()


def add_missing(study: Study, reviews: Sequence[Review]) -> set[str]:
    """Stores those that the study lacks, in the caller's transaction, and gives their keys."""
    Study.objects.select_for_update(no_key=True).get(pk=study.pk)  # two imports take turns here
    stored = set(study.reviews.filter(key__in=[each.key for each in reviews]).values_list("key", flat=True))
    missing: dict[str, Review] = {}
    for review in reviews:
        if review.key not in stored:
            missing.setdefault(review.key, review)
    if missing:
        _insert(missing.values())
        reviews_added.send(Study, study=study)
    return set(missing)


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


def _skips(entries: list[Entry], rows: list[Review | str], new: set[str], earlier: set[str]) -> list[Skip]:
    skips = []
    for entry, row in zip(entries, rows, strict=True):
        if isinstance(row, str):
            skips.append(Skip(entry, row))
        elif row.key in earlier:
            skips.append(Skip(entry, REPEATED, row.key))
        else:
            earlier.add(row.key)
            if row.key not in new:
                skips.append(Skip(entry, ALREADY_HERE, row.key))
    return skips


def _to_queue(study: Study, reviews: Sequence[Review]) -> list[int]:
    """Of these reviews alone, since others may have been left out on purpose, the first with each text."""
    keys = {review.key for review in reviews}
    alike = study.reviews.filter(text_key__in={review.text_key for review in reviews})
    rows = sorted(alike.values_list("pk", "key", "text_key", "stage"), reverse=True)
    queued = {text_key for _, _, text_key, stage in rows if stage != Stage.POOL}
    return sorted(
        {text_key: pk for pk, key, text_key, _ in rows if key in keys and text_key not in queued}.values()
    )
