"""A workbook in which every text is a text cell, so that none is run as a formula."""

from itertools import chain
from typing import IO

import xlsxwriter

from annotation.errors import Refusal
from annotation.exports.contents import table_of
from annotation.exports.snapshots import Snapshot, What
from annotation.files.rows import as_text

MOST_ROWS, LONGEST_CELL = 1_048_576, 32_767  # Excel's own limits
WIDE = {"text": 80, "clause": 50}


def write(snapshot: Snapshot, file: IO[bytes]) -> None:
    _refuse_what_will_not_fit(snapshot)
    headings, rows = table_of(snapshot)
    with xlsxwriter.Workbook(file, {"constant_memory": True, "use_zip64": True}) as workbook:
        sheet = workbook.add_worksheet(snapshot.what.label)
        sheet.freeze_panes(1, 0)
        sheet.set_row(0, None, workbook.add_format({"bold": True}))
        for column, heading in enumerate(headings):
            sheet.set_column(column, column, WIDE.get(heading, 14))
        for row, cells in enumerate(chain([headings], rows)):
            for column, cell in enumerate(cells):
                if type(cell) in (int, float):
                    sheet.write_number(row, column, cell)
                elif (text := as_text(cell)) and sheet.write_string(row, column, text):
                    raise Refusal(
                        f"Row {row + 1:,} has a “{headings[column]}” of over {LONGEST_CELL:,} characters, "
                        "which Excel would cut short. Export CSV instead."
                    )


def _refuse_what_will_not_fit(snapshot: Snapshot) -> None:
    rows = len(snapshot.ids) if snapshot.what == What.REVIEWS else snapshot.count_clauses()
    if rows >= MOST_ROWS:
        raise Refusal(
            f"This is {rows:,} rows, and Excel holds {MOST_ROWS - 1:,}. Export CSV or Parquet instead."
        )
