"""Reading reviews from a table of any kind."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import msgspec

from annotation.clauses import Clause
from annotation.errors import Refusal
from annotation.files import limits, names
from annotation.files.clause_rows import one_row_per_coding
from annotation.files.cleaning import clean, clean_name
from annotation.files.coded_sheets import from_coded_sheet
from annotation.files.columns import Columns, guess_columns
from annotation.files.names import find
from annotation.files.peers import from_peer
from annotation.files.ratings import parse_rating
from annotation.files.rows import Row, Table, as_text
from annotation.files.scales import source_column, source_of
from annotation.files.sources import Source
from annotation.files.tables import open_table

SECTION_BREAK = "\n\n"
SPREADSHEET_ERROR = re.compile(r"#(?:NAME\?|VALUE!|REF!|DIV/0!|N/A|NUM!|NULL!|ERROR!)")
# The scraper of the Drugs.com set caught a page's footer where a review named no condition.
NOT_A_CONDITION = re.compile(r"\d+ users? found this comment helpful\.?")
WHOLE_NUMBER = re.compile(r"(\d+)\.0")

_name = lru_cache(maxsize=8192)(clean_name)


class Record(msgspec.Struct):
    """A review as a file holds it, with one author's clauses if it has them."""

    text: str
    id: str = ""
    drug: str = ""
    condition: str = ""
    rating: float | None = None
    rating_scale: int | None = None
    sections: list[dict[str, Any]] = []  # each with a name, start and end
    extra: dict[str, str] = {}  # the other columns
    coder: str = ""
    clauses: list[Clause] | None = None
    place: str = ""
    notes: list[str] = []  # what could not be taken as it stood
    uncoded: str = ""  # why the coding that came with it cannot be used


class Section(msgspec.Struct):
    name: str
    start: int
    end: int


def open_reviews(
    file: Path | Source,
    sheet: str = "",
    *,
    encoding: str = "",
    paragraphs: bool | None = None,
    coded: bool = False,
    gold: bool = False,
    label_columns: Sequence[str] = (),
) -> Table:
    """A row for each review or coding. With `coded`, any columns of labels are taken for codings."""
    table = open_table(file, sheet, encoding, paragraphs)
    return gathered(table, coded=coded, gold=gold, label_columns=label_columns)


def gathered(table: Table, *, coded: bool, gold: bool = False, label_columns: Sequence[str] = ()) -> Table:
    table = from_peer(table) or one_row_per_coding(table)
    return from_coded_sheet(table, wanted=coded, gold=gold, label_columns=label_columns) or table


def read_reviews(path: Path) -> Iterator[Record]:
    """Every review that is not blank, in order, with the columns guessed."""
    table = open_reviews(path)
    for _, read in read_rows(table, guess_columns(table)):
        if isinstance(read, Record):
            yield read


def read_rows(table: Table, columns: Columns) -> Iterator[tuple[Row, Record | str]]:
    """Each row with its review, or with the reason why it has none."""
    columns.check(table)
    reader = _Reader(table, columns)
    for row in table:
        try:
            yield row, reader.read(row)
        except Refusal as fault:
            raise Refusal(f"{row.place}: {fault}") from None


class _Reader:
    def __init__(self, table: Table, columns: Columns) -> None:
        self.columns = columns
        free = [column for column in table.columns if column not in columns.used]
        self.clauses, self.sections = find(free, "clauses"), find(free, "sections")
        self.scale, self.extra = find(free, "ratingscale"), find(free, "extra")
        self.source = source_column(table)
        self.coder = find(free, "coder") if self.clauses else None
        self.taken = {*columns.used, self.clauses, self.sections, self.scale, self.coder}
        if find(free, "reviewkey"):
            self.taken.update(find(free, name) for name in names.DERIVED)

    def read(self, row: Row) -> Record | str:
        for column in self.columns.text:
            if not isinstance(row.cells.get(column, ""), str):
                raise Refusal(f"“{column}” holds a list or an object, not text.")
        record = Record("", place=row.place, extra=self._extra(row))
        record.clauses = _listed(row, self.clauses, list[Clause], "clauses, each with a start and an end")
        sections = _listed(row, self.sections, list[Section], "sections, each with a name, start and end")
        if record.clauses is None and sections is None:
            self._join_sections(row, record)
        else:
            self._keep_text(row, record, sections or [])

        if row.remark and record.clauses:
            record.notes.append(row.remark)
        else:
            record.uncoded = row.remark
        if not record.text.strip():
            return "No review text"
        if record.text in self.columns.text or record.text == SECTION_BREAK.join(self.columns.text):
            return "Repeats the column names"
        if SPREADSHEET_ERROR.fullmatch(record.text):
            return "A spreadsheet error stands where the text was"
        _check_length("review", record.text, limits.REVIEW_CHARACTERS)
        self._add_names(row, record)
        self._add_rating(row, record)
        return record

    def _join_sections(self, row: Row, record: Record) -> None:
        for column in self.columns.text:
            if part := clean(row.text(column)):
                record.text += SECTION_BREAK + part if record.text else part
                if len(self.columns.text) > 1:
                    end = len(record.text)
                    record.sections.append({"name": column, "start": end - len(part), "end": end})

    def _keep_text(self, row: Row, record: Record, sections: list[Section]) -> None:
        """Cleaning would move the characters that the offsets count."""
        record.text = row.text(self.columns.text[0])
        if len(self.columns.text) > 1:
            raise Refusal("Offsets count in one text, but several text columns are chosen.")
        if "\0" in record.text:
            raise Refusal("The text holds a NUL character. Replace it with a space, to keep the offsets.")
        if not all(0 <= section.start <= section.end <= len(record.text) for section in sections):
            raise Refusal("A section lies outside the text.")
        record.sections = msgspec.to_builtins(sections)

    def _add_names(self, row: Row, record: Record) -> None:
        id = row.text(self.columns.id).replace("\0", "").strip()
        record.id = match[1] if (match := WHOLE_NUMBER.fullmatch(id)) else id
        record.drug = _name(row.text(self.columns.drug))
        record.condition = _name(row.text(self.columns.condition))
        record.coder = _name(row.text(self.coder))
        for what in ("id", "drug", "condition", "coder"):
            _check_length(what, getattr(record, what), limits.NAME_CHARACTERS)
        if NOT_A_CONDITION.fullmatch(record.condition):
            record.condition = ""
            record.notes.append("The condition was a scrap of the web page, so it is left blank")

    def _add_rating(self, row: Row, record: Record) -> None:
        if not (cell := row.text(self.columns.rating).replace("\0", "").strip()):
            return
        value, scale = parse_rating(cell) or (None, None)
        stated = parse_rating(row.text(self.scale))
        scale = scale or (stated and int(stated[0])) or self.columns.rating_scale
        if not scale:
            scale = self.columns.scales.get(source_of(row, self.source, self.columns.id))
        if value is not None and value <= (scale or value):
            record.rating, record.rating_scale = value, scale
        else:
            record.extra["rating as written"] = cell
            record.notes.append("The rating is not a number on its scale, so it is kept only as written")

    def _extra(self, row: Row) -> dict[str, str]:
        cells = {
            column.removeprefix(names.EXTRA): cell
            for column, cell in row.cells.items()
            if column not in self.taken
        }
        if isinstance(cells.get(self.extra or ""), dict):  # as our own exports nest them
            nested = cells.pop(self.extra or "")
            cells |= nested
        return {
            column.replace("\0", ""): text
            for column, cell in cells.items()
            if (text := as_text(cell).replace("\0", "").strip())
        }


def _listed(row: Row, column: str | None, kind: type, described: str) -> Any:
    """A list from JSON, or from a spreadsheet's cell that spells it in JSON."""
    if column is None or (cell := row.cells.get(column, "")) == "":
        return None
    try:
        return msgspec.json.decode(cell, type=kind) if isinstance(cell, str) else msgspec.convert(cell, kind)
    except (msgspec.DecodeError, RecursionError):
        raise Refusal(f"“{column}” must be a list of {described}.") from None


def _check_length(what: str, value: str, limit: int) -> None:
    if len(value) > limit:
        raise Refusal(f"The {what} has {len(value):,} characters. The limit is {limit:,}.")
