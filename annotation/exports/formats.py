"""A snapshot as a file."""

from collections.abc import Iterable, Iterator

from annotation.chunks import chunks
from annotation.coding.blindness import expose
from annotation.exports.snapshots import REVIEW_KEYS, Snapshot, What
from annotation.files import names
from annotation.files.clause_rows import cells_of, clause_csv
from annotation.files.codings import json_lines
from annotation.files.delimited import csv_lines
from annotation.models import Member, Role

FORMATS = {"jsonl": "JSON Lines", "csv": "CSV"}
AUTHOR_KEYS = {What.GOLD: ["coder", "decision"], What.CODINGS: ["coder", "coding_id"], What.REVIEWS: []}


def export(actor: Member, snapshot: Snapshot, format: str) -> Iterator[bytes]:
    actor.require(Role.MANAGER)
    if snapshot.what != What.REVIEWS:
        mark_as_seen(actor, snapshot.review_values("text_key"))
    actor.log(f"exported {snapshot.what}", rows=len(snapshot.ids), format=format)
    return _csv(snapshot) if format == "csv" else json_lines(snapshot.lines())


def mark_as_seen(actor: Member, text_keys: Iterable[str]) -> None:
    """Whoever has a file of labels is not asked to code its reviews. Commands code nothing."""
    if actor.kind == Member.Kind.PERSON:
        for chunk in chunks(text_keys, 5_000):
            expose(actor, chunk)


def _csv(snapshot: Snapshot) -> Iterator[bytes]:
    extras = {names.EXTRA + name: None for extra in snapshot.review_values("extra") for name in extra}
    keys = [*REVIEW_KEYS, *AUTHOR_KEYS[snapshot.what], "text", "sections", *extras]
    if snapshot.what == What.REVIEWS:
        return csv_lines(keys, (cells_of(line, keys) for line in snapshot.lines()))
    # Older codings may answer a question that the scheme no longer asks.
    versions = snapshot.study.scheme_versions.order_by("-number")
    questions = {question.name: None for version in versions for question in version.scheme.questions}
    return clause_csv(snapshot.lines(), keys, list(questions))
