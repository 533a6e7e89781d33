"""A snapshot as a file."""

import tempfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from importlib import import_module
from typing import IO

from annotation.chunks import chunks
from annotation.coding.blindness import expose
from annotation.exports import peers
from annotation.exports.contents import table_of
from annotation.exports.snapshots import Snapshot, What
from annotation.files.codings import json_lines
from annotation.files.delimited import csv_lines
from annotation.models import Member, Role

Writer = Callable[[Snapshot], Iterator[bytes]]


@dataclass(frozen=True)
class Format:
    title: str
    suffix: str
    content_type: str
    write: Writer
    about: str


def _whole_first(module: str) -> Writer:
    """For a writer that needs a file. It is loaded only when used, and can refuse before a byte is sent."""

    def write(snapshot: Snapshot) -> Iterator[bytes]:
        file = tempfile.TemporaryFile()  # noqa: SIM115
        import_module(f"annotation.exports.{module}").write(snapshot, file)
        return _read_out(file)

    return write


def _read_out(file: IO[bytes]) -> Iterator[bytes]:
    with file:
        file.seek(0)
        yield from iter(lambda: file.read(8192), b"")


JSON_LINES = "application/x-ndjson; charset=utf-8"
FORMATS = {
    "jsonl": Format(
        "JSON Lines",
        "jsonl",
        JSON_LINES,
        lambda snapshot: json_lines(snapshot.lines()),
        "A line for each review or coding, with its text and its clauses.",
    ),
    "csv": Format(
        "CSV",
        "csv",
        "text/csv; charset=utf-8",
        lambda snapshot: csv_lines(*table_of(snapshot)),
        "A row for each clause, for R, SPSS or Stata. A text that starts with =, +, - or @ gets an "
        "apostrophe in front, so that no spreadsheet runs it. Offsets do not count that apostrophe.",
    ),
    "xlsx": Format(
        "Excel",
        "xlsx",
        "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
        _whole_first("excel"),
        "The same rows as CSV, with no apostrophes.",
    ),
    "parquet": Format(
        "Parquet",
        "parquet",
        "application/vnd.apache.parquet",
        _whole_first("parquet"),
        "For Hugging Face datasets, pandas or Arrow.",
    ),
    "spacy": Format(
        "spaCy DocBin",
        "spacy",
        "application/octet-stream",
        _whole_first("docbin"),
        "A Doc for each review or coding, with a span group for each question.",
    ),
    "labelstudio": Format(
        "Label Studio",
        "json",
        "application/json",
        peers.label_studio,
        "A task for each review or coding.",
    ),
    "doccano": Format(
        "doccano",
        "jsonl",
        JSON_LINES,
        peers.doccano,
        "For a sequence labelling project. A clause has one label, which spells out all its answers.",
    ),
    "brat": Format(
        "brat standoff",
        "zip",
        "application/zip",
        _whole_first("brat"),
        "A folder for each author, with a .txt and an .ann file for each review.",
    ),
}


def export(actor: Member, snapshot: Snapshot, format: str) -> Iterator[bytes]:
    actor.require(Role.MANAGER)
    content = FORMATS[format].write(snapshot)
    if snapshot.what != What.REVIEWS:
        mark_as_seen(actor, snapshot.review_values("text_key"))
    actor.log(f"exported {snapshot.what}", rows=len(snapshot.ids), format=format)
    return content


def mark_as_seen(actor: Member, text_keys: Iterable[str]) -> None:
    """Whoever has a file of labels is not asked to code its reviews. Commands code nothing."""
    if actor.kind == Member.Kind.PERSON:
        for chunk in chunks(text_keys, 5_000):
            expose(actor, chunk)
