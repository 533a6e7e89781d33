"""Importing an upload: at once if it is small, and otherwise as a job."""

from collections.abc import Iterable

import msgspec
from django.db import transaction

from annotation.errors import Conflict
from annotation.files.sources import GZIP, ZIP
from annotation.imports import uploads
from annotation.imports.codings import import_codings
from annotation.imports.fitting import read_file
from annotation.imports.options import Options
from annotation.imports.reviews import import_reviews
from annotation.jobs.running import enqueue
from annotation.models import Import, Member, Role
from annotation.models.imports import JOB, Upload

LARGE_BYTES = 2_000_000  # a second or two of work
PACKING = 5  # about how much smaller text is in a workbook or an archive


def is_large(upload: Upload) -> bool:
    packed = uploads.source_of(upload).starts_with(GZIP, ZIP)
    return upload.size * (PACKING if packed else 1) > LARGE_BYTES


def import_file(
    actor: Member,
    file_name: str,
    blocks: Iterable[bytes],
    options: Options,
    in_background: bool | None = None,
) -> Import:
    """Uploads and imports, with no preview between."""
    upload = uploads.keep(actor, file_name, blocks)
    try:
        return start(actor, upload, options, in_background)
    except BaseException:
        uploads.discard(upload)
        raise


def start(actor: Member, upload: Upload, options: Options, in_background: bool | None = None) -> Import:
    """An upload that is refused is kept, since other options may put it right."""
    actor.require(Role.MANAGER)
    if is_large(upload) if in_background is None else in_background:
        return _queue(actor, upload, options)
    reading = read_file(upload.name, options.open(uploads.source_of(upload)), options, actor.study.scheme)
    if options.kind == "reviews":
        report = import_reviews(actor, reading, queue_for_coding=options.queue)
    else:
        report = import_codings(actor, reading, as_gold=options.kind == "gold")
    uploads.discard(upload)
    return report


@transaction.atomic
def _queue(actor: Member, upload: Upload, options: Options) -> Import:
    if not (current := Upload.objects.select_for_update().filter(pk=upload.pk).first()):
        raise Conflict(uploads.GONE)
    if (earlier := current.report) and current.is_being_imported:
        return earlier  # the button was pressed twice
    report = earlier or Import(study=actor.study, by=actor, file_name=upload.name, rows=0)
    report.kind, report.progress = options.kind, {"options": msgspec.to_builtins(options)}
    report.save()
    current.report = report
    current.save(update_fields=["report"])
    job = enqueue(JOB, actor.study, report=report.pk)
    actor.log("started an import", id=report.pk, job=job.pk)
    return report
