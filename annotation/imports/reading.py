"""The first half of an import: reading and checking a whole file, which changes nothing."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from annotation.clauses import Clause
from annotation.errors import Refusal
from annotation.files.codings import read_coded_rows
from annotation.files.columns import Columns, guess_columns
from annotation.files.names import find
from annotation.files.reviews import Record, read_rows
from annotation.files.rows import Row, Table
from annotation.files.spans import Treatment
from annotation.imports.spool import Spool

PLACES_SHOWN = 5


class Entry(NamedTuple):
    """A row, with its review or the reason why it has none."""

    place: str
    cells: list[tuple[str, str]]  # to give back if it is skipped; a review's own text is left out
    read: Record | str


@dataclass
class Reading:
    file_name: str
    entries: Spool[Entry]
    notes: list[str]
    foreign: bool

    def records(self) -> Iterator[Record]:
        return (entry.read for entry in self.entries if isinstance(entry.read, Record))


def holds_codings(table: Table) -> bool:
    clauses = find(table.columns, "clauses")
    return clauses is not None and any(row.cells.get(clauses) or row.remark for row in table)


def read_review_file(file_name: str, table: Table, columns: Columns) -> Reading:
    return _read(file_name, table, columns, read_rows(table, columns))


def read_codings_file(
    file_name: str,
    table: Table,
    columns: Columns | None = None,
    treatment: Treatment | None = None,
    relabel: Callable[[list[Clause]], list[Clause]] = list,
) -> Reading:
    columns = columns or guess_columns(table)
    rows = read_coded_rows(table, columns, treatment=treatment, relabel=relabel)
    reading = _read(file_name, table, columns, rows)
    if not any(record.clauses for record in reading.records()):
        raise none_usable(Counter(record.uncoded for record in reading.records() if record.uncoded))
    return reading


def none_usable(reasons: Counter[str]) -> Refusal:
    if not reasons:
        return Refusal("The file holds no coded clauses. Import it as reviews.")
    causes = " ".join(f"{reason} ({count:,})." for reason, count in reasons.most_common(PLACES_SHOWN))
    return Refusal(
        f"No coding in the file can be used. {causes} "
        "See how labels are mapped, and how gaps and overlaps are treated (--map, --gaps, --overlaps)."
    )


def _read(
    file_name: str, table: Table, columns: Columns, rows: Iterable[tuple[Row, Record | str]]
) -> Reading:
    noted: dict[str, list[str]] = defaultdict(list)

    def entry(row: Row, read: Record | str) -> Entry:
        if isinstance(read, str):
            return Entry(row.place, [(column, row.text(column)) for column in row.cells], read)
        for note in read.notes:
            if noted[note][-1:] != [row.place]:  # a row may hold several coders' work
                noted[note].append(row.place)
        kept = (column for column in row.cells if column not in columns.text and column != "clauses")
        return Entry(row.place, [(column, row.text(column)) for column in kept], read)

    entries = Spool(entry(*row) for row in rows)
    notes = [columns.describe(table), *table.notes]
    notes += (at_places(note, places) for note, places in noted.items())
    reading = Reading(file_name[:255], entries, notes, table.foreign)
    if not any(reading.records()):
        raise Refusal(f"The file holds no reviews: there is no text under “{columns.text[0]}”.")
    return reading


def at_places(note: str, places: list[str]) -> str:
    more = f" and {len(places) - PLACES_SHOWN:,} more" if len(places) > PLACES_SHOWN else ""
    return f"{note}: {', '.join(places[:PLACES_SHOWN]).lower()}{more}."
