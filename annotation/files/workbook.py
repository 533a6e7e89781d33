"""Excel and OpenDocument spreadsheets."""

import zipfile
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import cast

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, CellError, SheetVisibleEnum

from annotation.errors import Refusal
from annotation.files import limits
from annotation.files.header import HEAD_ROWS, Header, Line, find_header, to_row
from annotation.files.rows import Row, Table, as_text

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # a zip archive, and Excel's older container


def open_workbook(path: Path, sheet: str) -> Table:
    """The sheet of that name or, without one, the visible sheet that looks most like a table."""
    found = _sheets(path)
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


def _sheets(path: Path) -> dict[str, tuple[CalamineSheet, Header, bool]]:
    """The cells and header of each sheet that has any, and whether it is visible."""
    found = {}
    try:
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                if sum(member.file_size for member in archive.infolist()) > limits.UNPACKED_WORKBOOK_BYTES:
                    megabytes = limits.UNPACKED_WORKBOOK_BYTES // limits.MEGABYTE
                    raise Refusal(f"The workbook unpacks to over {megabytes:,} MB. Save it as CSV.")
        # Given a path, calamine would trust its extension.
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as workbook:
            for about in workbook.sheets_metadata:
                cells = workbook.get_sheet_by_name(about.name, load_merged_cells=False)
                if header := find_header(islice(_lines(cells), HEAD_ROWS)):
                    found[about.name] = cells, header, about.visible == SheetVisibleEnum.Visible
    except (CalamineError, zipfile.BadZipFile) as error:
        raise Refusal(
            f"This is not a workbook that can be opened ({error}). "
            "Remove any password, unpack any archive, or save it as CSV."
        ) from None
    return found


def _lines(sheet: CalamineSheet) -> Iterator[Line]:
    if sheet.start is None:
        return
    rows = sheet.iter_rows(preserve_errors=True)
    for number, cells in enumerate(cast(Iterator[list[object]], rows), 1):
        if cells.count("") < len(cells):  # one stray cell can bring a million empty rows
            yield number, [cell.value if isinstance(cell, CellError) else as_text(cell) for cell in cells]
