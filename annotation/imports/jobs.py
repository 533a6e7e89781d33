"""A large import as a job.

It checks the whole file and leaves it in the database as portions. Then it stores each portion and deletes
it in the same transaction, so a killed worker's successor carries on exactly there.
"""

import time

import msgspec
from django.db import transaction

from annotation.chunks import chunks
from annotation.errors import Refusal
from annotation.imports import erasing, reports, uploads  # noqa: F401 (erasing listens for a signal)
from annotation.imports.codings import CodingsStore
from annotation.imports.fitting import read_file
from annotation.imports.options import Options
from annotation.imports.planning import Planned, plan, plan_reviews
from annotation.imports.reviews import ReviewsStore
from annotation.imports.storing import MOST_PIECES, Store, pieces_next
from annotation.jobs import running
from annotation.models import Import, Job, Role
from annotation.models.imports import JOB, Portion, Upload

# Between steps it queues again behind the parsing of what it has stored, so shorter ones would crawl.
STEP_SECONDS = 15
GONE = "The file is no longer kept. Upload it again: only what the study lacks will be added."


# Of two files with the same text, the first one's copy is queued, however their workers fare.
@running.step_of(JOB, "Importing a file", in_order=True)
def step(job: Job) -> bool:
    report = Import.objects.select_related("by__study", "study").get(pk=job.params["report"])
    if report.finished:
        return False
    report.by.require(Role.MANAGER)
    store: type[Store] = ReviewsStore if report.kind == Import.Kind.REVIEWS else CodingsStore
    if upload := Upload.objects.filter(report=report).first():
        if not report.rows:
            _check(job, report, upload, store)
        uploads.discard(upload)
    _store_some(job, report, store)
    if report.portions.exists():
        return True
    if not report.rows or report.added + report.skipped_count < report.rows:
        raise Refusal(GONE)
    with transaction.atomic():
        store.finish(report)
        running.report(job)
    return False


def _store_some(job: Job, report: Import, store: type[Store]) -> None:
    until = time.monotonic() + STEP_SECONDS
    while time.monotonic() < until and (portions := report.portions.order_by("pk")[: pieces_next()]):
        ready = store(
            report,
            [row for each in portions for row in msgspec.json.decode(each.content, type=list[Planned])],
        )
        with transaction.atomic():
            ready.save()
            report.portions.filter(pk__in=[each.pk for each in portions]).delete()
            job.done = report.added + report.skipped_count
            running.report(job)


def _check(job: Job, report: Import, upload: Upload, store: type[Store]) -> None:
    options, study = msgspec.convert(report.progress["options"], Options), report.study
    reading = read_file(upload.name, options.open(uploads.source_of(upload)), options, study.scheme)
    as_gold = options.kind == "gold"
    planned = (
        plan_reviews(reading)
        if store is ReviewsStore
        else plan(study, study.scheme, reading, as_gold=as_gold)
    )
    left_over = list(report.portions.values_list("pk", flat=True))  # by an attempt that was cut short
    for ids in chunks(left_over, MOST_PIECES):
        with transaction.atomic():
            Portion.objects.filter(pk__in=ids).delete()
            running.report(job)
    for contents in chunks(map(msgspec.json.encode, chunks(planned, store.PIECE)), MOST_PIECES):
        with transaction.atomic():
            Portion.objects.bulk_create(Portion(of=report, content=content) for content in contents)
            running.report(job)
    with transaction.atomic():
        reports.begin(report, reading, queue=options.queue)
        job.total = report.rows
        running.report(job)
