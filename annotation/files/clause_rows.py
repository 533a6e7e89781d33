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

Line = dict[str, Any]  # of a codings file

# What a row says of its review and author. Any other column is about the clause.
OF_THE_REVIEW = {
    *("rating", "ratingscale", "sections", "coder"),
    *(names.TEXT + names.ID + names.DRUG + names.CONDITION + names.DERIVED),
}
IDENTITY = (names.ID, names.DRUG, names.CONDITION)
OF_THE_CLAUSE = ("start", "end", "clause", "meta")
ANSWER = "answer."  # goes before a question whose name is taken, such as "condition"
OFFSET = re.compile(r"\s*(\d{1,9})(?:\.0)?\s*")


def one_row_per_coding(table: Table) -> Table:
    """A table with offsets in its rows, gathered into the shape of a codings file. Any other, as it is."""
    start, end, words, meta = (find(table.columns, name) for name in OF_THE_CLAUSE)
    text = find(table.columns, *names.TEXT)
    if not (start and end and text and (words or find(table.columns, "coder", "aspect", "polarity"))):
        return table
    shared = [name for name in table.columns if plain(name) in OF_THE_REVIEW or name.startswith(names.EXTRA)]
    # The columns that tell one coding's rows from another's.
    review = (
        [key] if (key := find(shared, "reviewkey")) else [text, *(find(shared, *each) for each in IDENTITY)]
    )
    telling = [find(shared, "coder"), *review]
    about_the_clause = [column for column in table.columns if column not in (*shared, start, end, words)]
    keys = {column: "meta" if column == meta else column.removeprefix(ANSWER) for column in about_the_clause}

    def rows() -> Iterator[Row]:
        codings: dict[tuple[str, ...], Row] = {}  # its rows may lie apart, once someone has sorted them
        for row in table:
            clause: dict[str, Any] = {"start": _offset(row, start), "end": _offset(row, end)}
            if words and row.text(text)[clause["start"] : clause["end"]].split() != row.text(words).split():
                raise Refusal(f"{row.place}: The clause is not what its start and end mark in the text.")
            clause |= {key: _decoded(row, column) for column, key in keys.items() if row.text(column).strip()}
            coding = tuple(row.text(column).strip() for column in telling)
            if coding not in codings:
                codings[coding] = Row(row.place, {**{name: row.text(name) for name in shared}, "clauses": []})
            first = codings[coding]
            for column in shared:
                if row.text(column).strip() not in ("", first.cells[column].strip()):
                    raise Refusal(
                        f"{row.place}: Its “{column}” differs from {first.place.lower()}, of the same review."
                    )
            first.cells["clauses"].append(clause)
        yield from codings.values()

    return replace(table, columns=[*shared, "clauses"], read=rows)


def parse_offset(cell: str) -> int | None:
    return int(match[1]) if (match := OFFSET.fullmatch(cell)) else None


def _offset(row: Row, column: str) -> int:
    if (offset := parse_offset(row.text(column))) is None:
        raise Refusal(f"{row.place}: “{column}” must be a whole number.")
    return offset


def _decoded(row: Row, column: str) -> Any:
    """Several choices and a clause's meta are spelt in JSON."""
    cell = row.text(column).strip()
    try:
        return msgspec.json.decode(cell) if cell.startswith(('["', "[]", '{"')) else cell
    except (msgspec.DecodeError, RecursionError):
        raise Refusal(f"{row.place}: “{column}” starts like JSON, but is not valid.") from None
