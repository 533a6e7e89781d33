"""Codings as a spreadsheet holds them: a row for each clause, and a column for each question."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import msgspec

from annotation.errors import Refusal
from annotation.files import names
from annotation.files.names import find, plain
from annotation.files.rows import Row, Table

# What a row says of its review and author. Any other column is about the clause.
REVIEW_COLUMNS = ("id", "drug", "condition", "rating", "rating_scale", "split", "coder")
OF_THE_REVIEW = {
    *map(plain, REVIEW_COLUMNS),
    *names.TEXT,
    *names.ID,
    *names.DRUG,
    *names.CONDITION,
    "sections",
}
OFFSET = re.compile(r"\s*(\d{1,9})(?:\.0)?\s*")


def one_row_per_coding(table: Table) -> Table:
    """A table with offsets in its rows, gathered into the shape of a codings file. Any other, as it is."""
    start, end, words, meta = (find(table.columns, name) for name in ("start", "end", "clause", "meta"))
    text = find(table.columns, *names.TEXT)
    if not (start and end and text and (words or find(table.columns, "coder", "aspect", "polarity"))):
        return table
    shared = [column for column in table.columns if plain(column) in OF_THE_REVIEW]
    questions = [column for column in table.columns if column not in (*shared, start, end, words, meta)]

    def rows() -> Iterator[Row]:
        codings: dict[tuple[str, ...], Row] = {}  # its rows may lie apart, once someone has sorted them
        for row in table:
            clause: dict[str, Any] = {"start": _offset(row, start), "end": _offset(row, end)}
            if words and row.text(text)[clause["start"] : clause["end"]].split() != row.text(words).split():
                raise Refusal(f"{row.place}: The clause is not what its start and end mark in the text.")
            clause |= {name: _decoded(row, name) for name in questions if row.text(name).strip()}
            if row.text(meta):
                clause["meta"] = _decoded(row, meta)
            key = tuple(map(row.text, shared))
            if key not in codings:
                codings[key] = Row(row.place, {**dict(zip(shared, key, strict=True)), "clauses": []})
            codings[key].cells["clauses"].append(clause)
        yield from codings.values()

    return replace(table, columns=[*shared, "clauses"], read=rows)


def parse_offset(cell: str) -> int | None:
    return int(match[1]) if (match := OFFSET.fullmatch(cell)) else None


def _offset(row: Row, column: str) -> int:
    if (offset := parse_offset(row.text(column))) is None:
        raise Refusal(f"{row.place}: “{column}” must be a whole number.")
    return offset


def _decoded(row: Row, column: str | None) -> Any:
    """Several choices and a clause's meta are spelt in JSON."""
    cell = row.text(column).strip()
    try:
        return msgspec.json.decode(cell) if cell.startswith(('["', "[]", "{")) else cell
    except (msgspec.DecodeError, RecursionError):
        raise Refusal(f"{row.place}: “{column}” starts like JSON, but is not valid.") from None
