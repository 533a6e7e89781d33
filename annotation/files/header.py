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
NOT_A_NAME = re.compile(rf"{LOOKS_LIKE_DATA.pattern}|.*[.!]|.*\b\d{{4}}\b.*", re.DOTALL)

Line = tuple[int, list[str]]  # a row's number and cells


@dataclass(frozen=True)
class Header:
    number: int
    cells: list[str]
    known: int  # how many of its names we know
    titled: bool  # whether anything stands above it
    widths: Counter[int]  # of the rows below it
    above: list[str]  # the row just over it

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
        times, group = Counter(self.cells), ""
        for position, cell in enumerate(self.cells[:width], 1):
            # Names repeat under merged cells, as "aspect" does under each coder's name.
            group = "".join(self.above[position - 1 : position]).strip() or group
            name = f"{group} {cell}" if cell.strip() and times[cell] > 1 and _filled(self.above) > 1 else cell
            name = " ".join(name.split()) or names.unnamed(position)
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

    def rank(index: int) -> tuple[bool, bool, int, bool, bool, int]:
        number, cells = lines[index]
        below = [row for _, row in lines[index + 1 :] if row != cells]
        known, filled = _known(cells), _filled(cells)
        wide = filled >= usual / 2 and (usual < 2 or _filled(cells[1:]) > 0)
        if known and _is_title(cells, below):
            return False, False, 0, False, False, 0
        if not known or any(cells == earlier for _, earlier in lines[:index]):
            return wide, False, 0, False, False, 0
        # A title may hold a name too, as "Reviews, May" does, but no data comes straight after it.
        leads_data = any(
            after == number + 1 and not _known(row) for after, row in lines[index + 1 : index + 2]
        )
        names_text = names.find(cells, *names.TEXT, *names.SECTION) is not None
        # Below these come labels, and "condition" or "side effects" would pass for a name.
        heads_labels = min(filled, usual) > 1 and (
            names.find(cells, *names.CLAUSE, *names.CODER) is not None
            or (names.find(cells, *names.TEXT) is not None and filled >= usual and _are_names(cells))
        )
        return known > 1 or wide, heads_labels, known, names_text, leads_data, filled

    index = max(range(len(lines)), key=rank)
    number, cells = lines[index]
    widths = Counter(len(row) for _, row in lines[index + 1 :])
    return Header(number, cells, _known(cells), index > 0, widths, dict(lines).get(number - 1, []))


def _is_title(cells: list[str], below: list[list[str]]) -> bool:
    """Whether a row with a word such as "Reviews" in it stands over the true names."""
    at = next(
        (at for at, row in enumerate(below[:5]) if _are_names(row) and _filled(row) >= _filled(cells)), -1
    )
    if at < 0 or _filled(cells) < 2:
        return False
    row, data = below[at], below[at + 1 :]
    spelt = {names.plain(cell) for cell in row}
    if not spelt.isdisjoint(names.TEXT + names.CLAUSE) and not any(map(set(row).intersection, data)):
        return spelt != {names.plain(cell) for cell in cells}
    # Or it does not fit the data: numbers, or another column's wordier texts, stand under its "Reviews".
    text = names.find(cells, *names.TEXT)
    if at or not text or not data or names.find(cells, *names.CLAUSE, *names.SECTION):
        return False
    words = [sum(len("".join(each[n : n + 1]).split()) for each in data) for n in range(len(row))]
    under = sum(words[cells.index(text) :][:1])
    heads_numbers = any(all("".join(each[n : n + 1]).isdigit() for each in data) for n in range(len(row)))
    if under < max(words) / 2 and heads_numbers:
        return True
    return (_known(cells) == 1 or _known(row) > 1) and (under < max(words) / 2 or not _are_names(cells))


def _are_names(cells: list[str]) -> bool:
    return not any(len(cell) > 60 or NOT_A_NAME.fullmatch(cell.strip()) for cell in cells)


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
