"""Uploaded files, kept in the database from the upload to the import: servers and workers share no disk."""

from collections.abc import Iterable, Iterator
from datetime import timedelta
from functools import lru_cache

from django.db.models import QuerySet
from django.utils import timezone

from annotation.errors import Conflict
from annotation.files import sources
from annotation.models import Job, Member, Role
from annotation.models.imports import JOB, Portion, Upload, UploadPart
from annotation.models.jobs import UNFINISHED

KEPT = timedelta(days=1)
PART_BYTES = 1 << 20  # each is a transaction, short enough that no coder waits
GONE = "That upload has been imported or discarded."


def keep(actor: Member, file_name: str, blocks: Iterable[bytes]) -> Upload:
    actor.require(Role.MANAGER)
    discard_abandoned()
    upload = Upload.objects.create(by=actor, name=file_name.replace("\0", "")[:255] or "upload")
    size = 0
    try:
        for number, part in enumerate(_parts(blocks)):
            sources.check_size(size := size + len(part))
            upload.parts.create(number=number, content=part)
    except BaseException:
        discard(upload)
        raise
    upload.size = size
    upload.save(update_fields=["size"])
    return upload


def _parts(blocks: Iterable[bytes]) -> Iterator[bytes]:
    rest = bytearray()
    for block in blocks:
        rest += block
        while len(rest) >= PART_BYTES:
            yield bytes(rest[:PART_BYTES])
            del rest[:PART_BYTES]
    yield bytes(rest)


def source_of(upload: Upload) -> sources.Source:
    """Parts are fetched as they are read, so that a preview of a large file need not fetch them all."""

    @lru_cache(maxsize=2)
    def part(number: int) -> bytes:
        content = upload.parts.filter(number=number).values_list("content", flat=True).first()
        if content is None:
            raise Conflict(GONE)
        return bytes(content)

    def read_at(count: int, offset: int) -> bytes:
        number, start = divmod(offset, PART_BYTES)
        return part(number)[start : start + count]

    return sources.of_blocks(upload.name, upload.size, read_at)


def discard(upload: Upload) -> None:
    _delete_singly(UploadPart.objects.filter(upload=upload.pk))
    Upload.objects.filter(pk=upload.pk).delete()


def discard_abandoned() -> None:
    long_ago = timezone.now() - KEPT
    discard_idle(
        Upload.objects.filter(created_at__lt=long_ago), Portion.objects.filter(of__created_at__lt=long_ago)
    )


def discard_idle(uploads: QuerySet[Upload], portions: QuerySet[Portion]) -> None:
    """Those of them that no job is importing."""
    jobs = Job.objects.filter(kind=JOB, state__in=UNFINISHED).values_list("params", flat=True)
    busy = [params["report"] for params in jobs]
    for upload in uploads.exclude(report__in=busy):
        discard(upload)
    _delete_singly(portions.exclude(of__in=busy))


def _delete_singly(rows: QuerySet[UploadPart] | QuerySet[Portion]) -> None:
    for pk in list(rows.values_list("pk", flat=True)):
        rows.filter(pk=pk).delete()
