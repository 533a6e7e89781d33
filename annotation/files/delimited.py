"""CSV and its cousins, in and out."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from annotation.errors import Refusal
from annotation.files import limits
from annotation.files.header import HEAD_ROWS, Header, find_header, to_row
from annotation.files.rows import Row, Table, as_text
from annotation.files.sources import Source

ONE_COLUMN = "\x1f"  # a separator that no text holds
SEPARATORS = ONE_COLUMN + ",\t;|"

# A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first. Guarding
# cells that already have one as well lets the reader undo it exactly.
NEEDS_GUARD = re.compile(r"'*[=+\-@\t\r]")

csv.field_size_limit(limits.CELL_CHARACTERS)


def sniff(head: str) -> tuple[str, Header]:
    """The separator, and the header that it gives."""
    # Prose is full of commas and quotes, which mislead a sniffer. The header does not mislead.
    headers = {separator: header for separator in SEPARATORS if (header := _header(head, separator))}
    if not headers:
        raise Refusal("The file is empty.")
    separator = max(headers, key=lambda separator: headers[separator].fit)
    return separator, headers[separator]


def open_delimited(source: Source, encoding: str, separator: str, header: Header) -> Table:
    columns = [_unguarded(column) for column in header.columns()]
    return Table(columns, lambda: _rows(source, encoding, separator, header, columns), header.notes)


def _header(head: str, separator: str) -> Header | None:
    reader = csv.reader(io.StringIO(head, newline=""), delimiter=separator, skipinitialspace=True)
    return find_header(enumerate(islice(reader, HEAD_ROWS), 1))


def _rows(source: Source, encoding: str, separator: str, header: Header, columns: list[str]) -> Iterator[Row]:
    # Some programs end every row but the header with a separator.
    usual = max(header.widths, key=lambda width: (header.widths[width], -width), default=0)
    number = 0
    with source.text(encoding) as file:
        reader = csv.reader(file, delimiter=separator, skipinitialspace=True, strict=True)
        try:
            for number, cells in enumerate(reader, 1):
                if number <= header.number or not any(map(str.strip, cells)):
                    continue
                padded = len(cells) == usual and not any(map(str.strip, cells[len(header.cells) :]))
                if len(cells) < len(columns) or (len(cells) > len(header.cells) and not padded):
                    raise Refusal(
                        f"Row {number} has {len(cells)} {'cell' if len(cells) == 1 else 'cells'}, but the "
                        f"header has {len(columns)}. Give it a cell for each column, with double quotes "
                        "around any text that holds a separator or a line break."
                    )
                yield to_row(number, [_unguarded(c) if c[:1] == "'" else c for c in cells], columns)
        except csv.Error as error:
            cause = "a double quote that is never closed, or one inside a quoted text that is not doubled"
            if "field limit" in str(error):
                cause = (
                    f"a cell of over {limits.CELL_CHARACTERS:,} characters, or a quote that is never closed"
                )
            raise Refusal(f"Row {number + 1} has {cause}.") from None


def csv_lines(columns: Iterable[str], rows: Iterable[Iterable[object]]) -> Iterator[bytes]:
    """CSV that a spreadsheet opens as UTF-8, and in which it runs nothing."""
    yield "\ufeff".encode()
    for row in chain([columns], rows):
        yield ",".join(map(_written, row)).encode() + b"\r\n"


def _written(value: object) -> str:
    if type(value) is not str:
        if type(value) in (int, float):
            return as_text(value)
        value = as_text(value)
    if NEEDS_GUARD.match(value):
        value = "'" + value
    # Every text is quoted, so that it stays one cell where the spreadsheet expects semicolons.
    return '"' + value.replace('"', '""') + '"' if value else ""


def _unguarded(cell: str) -> str:
    return cell.removeprefix("'") if NEEDS_GUARD.match(cell) else cell
