"""What every kind of file is read into."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import datetime, time
from functools import cached_property
from typing import Any, NamedTuple

import msgspec

from annotation.errors import Refusal
from annotation.files.encoding import NOT_A_TABLE


class Row(NamedTuple):
    place: str  # as its owner would look for it: "Row 7" of a spreadsheet, "Line 7" of JSON Lines
    cells: dict[str, Any]  # text by column; only JSON can also hold lists and objects
    remark: str = ""  # on its coding or, if it has no clauses, why not

    def text(self, column: str | None) -> str:
        """The cell as text: empty if there is no such column."""
        cell = self.cells.get(column, "") if column else ""
        return cell if type(cell) is str else as_text(cell)


@dataclass
class Table:
    """Each iteration streams the rows from the file afresh, leaving out the empty ones."""

    columns: list[str]
    read: Callable[[], Iterator[Row]]
    notes: list[str] = field(default_factory=list)  # what was passed over, for the user to see
    sheet: str = ""
    sheets: list[str] = field(default_factory=list)
    encoding: str = ""  # of a file that is text
    paragraphs: bool | None = None  # for plain text, whether empty lines divide the reviews
    author: str = ""  # of codings that name none
    label_columns: dict[str, bool] = field(default_factory=dict)  # of a coded sheet: whether each is read
    renamed: dict[str, str] = field(default_factory=dict)  # of a coded sheet: the file's names for columns
    foreign: bool = False  # coded in another tool or by hand, so its spans need not tile its texts

    @cached_property
    def size(self) -> int:
        """How many rows it has. Counting them finds any that is malformed."""
        return sum(1 for _ in self)

    def __iter__(self) -> Iterator[Row]:
        try:
            yield from self.read()
        except UnicodeError:
            raise Refusal(
                f"Part of the file is in another encoding, or is cut short. {NOT_A_TABLE}"
            ) from None


def as_text(value: object) -> str:
    """A typed cell as a CSV file would spell it, so that every format gives the same rows."""
    match value:
        case str():
            return value
        case None:
            return ""
        case float() if value != value:  # pandas writes NaN for a missing value
            return ""
        case float() if value.is_integer():
            return str(int(value))
        case datetime() if value.time() == time():
            return str(value.date())
        case bool() | list() | dict():
            return msgspec.json.encode(value).decode()
    return str(value)
