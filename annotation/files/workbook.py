"""Excel and OpenDocument spreadsheets."""

from collections.abc import Iterator
from itertools import islice
from typing import cast

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, CellError, SheetVisibleEnum

from annotation.errors import Refusal
from annotation.files.header import HEAD_ROWS, Header, Line, find_header, to_row
from annotation.files.rows import Row, Table, as_text
from annotation.files.sources import ZIP, Source

SIGNATURES = (ZIP, b"\xd0\xcf\x11\xe0")  # a zip archive, and Excel's older container


def open_workbook(source: Source, sheet: str) -> Table:
    """The sheet of that name or, without one, the visible sheet that looks most like a table."""
    found = _sheets(source)
    if not found:
        raise Refusal("The workbook is empty.")
    if sheet and sheet not in found:
        raise Refusal(f"The workbook has no sheet “{sheet}” with anything in it. It has: {', '.join(found)}.")
    sheet = sheet or max(found, key=lambda name: (found[name][2], found[name][1].fit))
    cells, header, _ = found[sheet]
    columns = header.columns()

    def rows() -> Iterator[Row]:
        for number, line in _lines(cells):
            if number > header.number and any(map(str.strip, line)):
                yield to_row(number, line, columns)

    others = ", ".join(f"“{name}”" for name in found if name != sheet)
    notes = [f"Only the sheet “{sheet}” was read, not {others}."] if others else []
    return Table(columns, rows, notes + header.notes, sheet, list(found))


def _sheets(source: Source) -> dict[str, tuple[CalamineSheet, Header, bool]]:
    """The cells and header of each sheet that has any, and whether it is visible."""
    found = {}
    try:
        with source.open() as file, CalamineWorkbook.from_filelike(file) as workbook:
            for about in workbook.sheets_metadata:
                cells = workbook.get_sheet_by_name(about.name, load_merged_cells=False)
                if header := find_header(islice(_lines(cells), HEAD_ROWS)):
                    found[about.name] = cells, header, about.visible == SheetVisibleEnum.Visible
    except CalamineError as error:
        raise Refusal(
            f"This is not a workbook that can be opened ({error}). Remove any password, or save it as CSV."
        ) from None
    return found


def _lines(sheet: CalamineSheet) -> Iterator[Line]:
    if sheet.start is None:
        return
    rows = sheet.iter_rows(preserve_errors=True)
    for number, cells in enumerate(cast(Iterator[list[object]], rows), 1):
        if cells.count("") < len(cells):  # one stray cell can bring a million empty rows
            yield number, [cell.value if isinstance(cell, CellError) else as_text(cell) for cell in cells]
