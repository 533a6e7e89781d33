"""Freezing a release's files, and giving them back byte for byte."""

import gzip
import hashlib
import io
import tempfile
import zipfile
from collections.abc import Iterable, Iterator
from typing import IO

import msgspec

from annotation.chunks import chunks
from annotation.errors import Refusal
from annotation.exports.contents import clause_table
from annotation.exports.formats import mark_as_seen
from annotation.exports.snapshots import REVIEW_KEYS
from annotation.files.clause_rows import Line
from annotation.files.codings import json_lines
from annotation.files.delimited import csv_lines
from annotation.models import Member, Release, ReleaseFile, Role
from annotation.releases.card import as_markdown

GOLD, SAMPLE, CODINGS, SCHEME = "gold.jsonl", "sample.jsonl", "codings.jsonl", "scheme.json"


def freeze(name: str, lines: Iterable[Line]) -> ReleaseFile:
    digest, content = hashlib.sha256(), io.BytesIO()
    with gzip.GzipFile(fileobj=content, mode="wb", compresslevel=3) as packed:
        for chunk in chunks(lines):
            digest.update(b"".join(json_lines(chunk)))
            packed.write(
                b"".join(json_lines(line | {"text": None} if "text" in line else line for line in chunk))
            )
    return ReleaseFile(name=name, content=content.getvalue(), sha256=digest.hexdigest())


def frozen_lines(file: ReleaseFile) -> Iterator[Line]:
    with gzip.open(io.BytesIO(file.content)) as packed:
        yield from map(msgspec.json.decode, packed)


def sums(files: Iterable[ReleaseFile]) -> bytes:
    """As `sha256sum` writes them."""
    return "".join(
        f"{file.sha256}  {file.name}\n" for file in sorted(files, key=lambda file: file.name)
    ).encode()


def checksum(files: Iterable[ReleaseFile]) -> str:
    return hashlib.sha256(sums(files)).hexdigest()


def archive(actor: Member, release: Release) -> IO[bytes]:
    """A zip of the release. Refuses to hand out anything that does not match its checksum."""
    actor.require(Role.MANAGER)
    files = list(release.files.order_by("name"))
    result = tempfile.TemporaryFile()  # noqa: SIM115
    with zipfile.ZipFile(result, "w") as zipped:

        def add(name: str, pieces: Iterable[bytes]) -> str:
            digest, entry = hashlib.sha256(), zipfile.ZipInfo(name, release.created_at.timetuple()[:6])
            entry.compress_type, entry.external_attr = zipfile.ZIP_DEFLATED, 0o644 << 16
            with zipped.open(entry, "w", force_zip64=True) as member:
                for piece in map(b"".join, chunks(pieces)):
                    digest.update(piece)
                    member.write(piece)
            return digest.hexdigest()

        add("README.md", [as_markdown(release).encode()])
        intact = add("SHA256SUMS", [sums(files)]) == release.checksum
        for file in files:
            intact &= add(file.name, json_lines(with_texts(release, file))) == file.sha256
            if file.name != SCHEME:
                add(file.name.replace(".jsonl", ".csv"), _csv(release, file))
    if not intact:
        result.close()
        raise Refusal(f"“{release.name}” no longer matches its checksum. Restore the database from a backup.")

    for keys in chunks(line["review_key"] for line in frozen_lines(release.files.get(name=GOLD))):
        mark_as_seen(actor, release.study.reviews.filter(key__in=keys).values_list("text_key", flat=True))
    actor.log("downloaded a release", release=release.name)
    result.seek(0)
    return result


def with_texts(release: Release, file: ReleaseFile) -> Iterator[Line]:
    for chunk in chunks(frozen_lines(file)):
        keys = [line["review_key"] for line in chunk if "text" in line]
        texts = dict(release.study.reviews.filter(key__in=keys).values_list("key", "text"))
        yield from (line | {"text": texts[line["review_key"]]} if "text" in line else line for line in chunk)


def _csv(release: Release, file: ReleaseFile) -> Iterator[bytes]:
    first = next(frozen_lines(file), {})
    keys = [
        *REVIEW_KEYS,
        *(key for key in ("coder", "coding_id", "decision", "text", "text_sha256") if key in first),
    ]
    questions = [question.name for question in release.scheme_version.scheme.questions]
    return csv_lines(*clause_table(with_texts(release, file), keys, questions))
