"""Storing a file's reviews."""

from collections.abc import Sequence

from django.db import transaction

from annotation.batches.queueing import candidates, queue
from annotation.chunks import chunks
from annotation.files.reviews import Record
from annotation.imports import reports
from annotation.imports.reading import Entry, Reading
from annotation.imports.reports import ALREADY_HERE, REPEATED, Skip
from annotation.models import Batch, Import, Member, Review, Study
from annotation.signals import reviews_added

QUEUED_AT_ONCE = 5_000


def import_reviews(actor: Member, reading: Reading, *, queue_for_coding: bool = True) -> Import:
    """Adds the reviews that the study lacks.

    Each chunk is a transaction of its own, so coders are never kept waiting. If the import is
    interrupted, the same file again adds the rest.
    """
    report = reports.begin(actor, reading, Import.Kind.REVIEWS)
    ids: dict[str, int] = {}  # of the file's reviews so far, by key
    for chunk in chunks(reading.entries):
        _store(report, chunk, ids)
    if queue_for_coding:
        _queue(actor, report, set(ids.values()))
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


def add_missing(study: Study, reviews: Sequence[Review]) -> tuple[dict[str, int], set[str]]:
    """Stores those that the study lacks, in the caller's transaction.

    Gives the id of each review by its key, and the keys that are new.
    """
    Study.objects.select_for_update(no_key=True).get(pk=study.pk)  # two imports take turns here
    ids = dict(study.reviews.filter(key__in=[review.key for review in reviews]).values_list("key", "pk"))
    missing: dict[str, Review] = {}
    for review in reviews:
        if review.key not in ids:
            missing.setdefault(review.key, review)
    if missing:
        ids |= {review.key: review.pk for review in Review.objects.bulk_create(missing.values())}
        reviews_added.send(Study, study=study)
    return ids, set(missing)


def _store(report: Import, entries: list[Entry], earlier: dict[str, int]) -> None:
    rows = [
        (entry, entry.read if isinstance(entry.read, str) else to_review(report, entry.read))
        for entry in entries
    ]
    with transaction.atomic():
        ids, new = add_missing(report.study, [review for _, review in rows if isinstance(review, Review)])
        skips = []
        for entry, review in rows:
            if isinstance(review, str):
                skips.append(Skip(entry, review))
                continue
            if review.key in earlier or review.key not in new:
                skips.append(Skip(entry, REPEATED if review.key in earlier else ALREADY_HERE, review.key))
            earlier[review.key] = ids[review.key]
        reports.account(report, len(new), skips)


def _queue(actor: Member, report: Import, in_file: set[int]) -> None:
    """Only this file's reviews: others may have been left out of the queue on purpose."""
    review_ids = sorted(in_file.intersection(candidates(actor.study)))
    batch = Batch(name=report.file_name[:200], coders=actor.study.coders_per_review)
    for chunk in chunks(review_ids, QUEUED_AT_ONCE):
        queue(actor, batch, chunk)
    if review_ids:
        report.notes.append(f"Queued for coding: {len(review_ids):,}.")
    if (repeats := report.added - len(review_ids)) > 0:
        report.notes.append(f"Not queued, since another review has the same words: {repeats:,}.")
