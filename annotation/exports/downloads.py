from collections.abc import Iterable

from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from annotation.chunks import chunks
from annotation.exports.formats import FORMATS


def download(lines: Iterable[bytes], title: str, format: str) -> StreamingHttpResponse:
    disposition = content_disposition_header(True, file_name(title, FORMATS[format].suffix))
    return StreamingHttpResponse(
        map(b"".join, chunks(lines, 200)),
        content_type=FORMATS[format].content_type,
        headers={"Content-Disposition": disposition},
    )


def file_name(title: str, suffix: str) -> str:
    return f"{slugify(title.replace('.', '-'), allow_unicode=True)[:120] or 'download'}.{suffix}"
