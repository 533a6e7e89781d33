"""Finding the column names in a grid of cells, below any title."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from statistics import median

from annotation.errors import Refusal
from annotation.files import limits, names
from annotation.files.encoding import NOT_A_TABLE
from annotation.files.rows import Row

HEAD_ROWS = 50  # how far down the header may be
GRID_ROWS = 5  # so many lines of prose do not have as many commas each by chance
# A number, a sentence, or many words that are not a survey's question.
LOOKS_LIKE_DATA = re.compile(r"[\d.,]+|\S+\s.*[.!]|(?:\S++\s++){8}[^?:]*", re.DOTALL)

Line = tuple[int, list[str]]  # a row's number and cells


@dataclass(frozen=True)
class Header:
    number: int
    cells: list[str]
    known: int  # how many of its names we know
    titled: bool  # whether anything stands above it
    widths: Counter[int]  # of the rows below it

    @property
    def fit(self) -> tuple[bool, int, bool, float]:
        """The better a separator or a sheet suits the file, the higher this sorts."""
        several = len(self.cells) > 1
        regular = self.widths[len(self.cells)] if several else 0
        share = regular / (self.widths.total() or 1)
        # Read as one column, a title such as "Reviews" would pass for a header that we know.
        is_grid = self.known > 1 or (regular >= GRID_ROWS and share > 0.9 and not self.is_data)
        return is_grid, self.known, several, share

    @property
    def is_data(self) -> bool:
        return not self.known and any(LOOKS_LIKE_DATA.fullmatch(cell.strip()) for cell in self.cells)

    @property
    def notes(self) -> list[str]:
        if not self.titled:
            return []
        return [f"The column names are in row {self.number}. What stands above them was not read."]

    def columns(self) -> list[str]:
        """A distinct name for each column, up to the last that has one."""
        if "\0" in "".join(self.cells):
            raise Refusal(NOT_A_TABLE)
        if self.is_data:
            raise Refusal(
                f"Row {self.number} holds data, not column names. "
                "Add a row of names above it, such as “drug” and “review”."
            )
        width = max(position for position, cell in enumerate(self.cells, 1) if cell.strip())
        if width > limits.COLUMNS:
            raise Refusal(f"Row {self.number} has {width:,} columns. The limit is {limits.COLUMNS:,}.")
        columns: list[str] = []
        for position, cell in enumerate(self.cells[:width], 1):
            name = " ".join(cell.split()) or names.unnamed(position)
            while name in columns:
                name += f" ({position})"
            columns.append(name)
        return columns


def find_header(head: Iterable[Line]) -> Header | None:
    """The row with the most names that we know or, failing that, the first that is not a title."""
    lines = [(number, cells) for number, cells in head if _filled(cells)]
    if not lines:
        return None
    usual = median(_filled(cells) for _, cells in lines)

    def rank(index: int) -> tuple[bool, int, bool, bool, int]:
        number, cells = lines[index]
        known, filled = _known(cells), _filled(cells)
        wide = filled >= usual / 2 and (usual < 2 or _filled(cells[1:]) > 0)
        if not known or any(cells == earlier for _, earlier in lines[:index]):
            return wide, 0, False, False, 0
        # A title may hold a name too, as "Reviews, May" does, but no data comes straight after it.
        leads_data = any(
            below == number + 1 and not _known(row) for below, row in lines[index + 1 : index + 2]
        )
        names_text = names.find(cells, *names.TEXT, *names.SECTION) is not None
        return known > 1 or wide, known, names_text, leads_data, filled

    index = max(range(len(lines)), key=rank)
    number, cells = lines[index]
    return Header(number, cells, _known(cells), index > 0, Counter(len(row) for _, row in lines[index + 1 :]))


def to_row(number: int, cells: list[str], columns: list[str]) -> Row:
    named = dict(zip(columns, cells, strict=False))
    for position in range(len(columns), len(cells)):
        if cells[position].strip():
            named[names.unnamed(position + 1)] = cells[position]
    return Row(f"Row {number}", named)


def _filled(cells: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def _known(cells: list[str]) -> int:
    return len(names.KNOWN.intersection(names.plain(cell) for cell in cells if len(cell) < 60))
