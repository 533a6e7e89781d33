"""One way in for CSV, TSV, Excel, ODS, JSON and JSON Lines, told apart by content, not by name."""

import re
from pathlib import Path

from annotation.errors import Refusal
from annotation.files import limits
from annotation.files.delimited import open_delimited
from annotation.files.encoding import detect_encoding
from annotation.files.json_records import open_json
from annotation.files.rows import Table
from annotation.files.workbook import SIGNATURES, open_workbook

# Also below a comment or a code fence, which is then refused: read as CSV, it would be garbled.
STARTS_LIKE_JSON = re.compile(r'\s*+(?:(?:```|//|/\*|#).*+\s*+)*+(?:\{|\[\s*(?:[\[\]{"]|$))')


def open_table(path: Path, sheet: str = "") -> Table:
    try:
        size = path.stat().st_size
        if not path.is_file():
            raise Refusal(f"{path} is not an ordinary file.")
        with path.open("rb") as file:
            signature = file.read(4)
    except OSError as error:
        raise Refusal(f"{path} cannot be read: {error.strerror}.") from None
    check_size(size)
    if signature in SIGNATURES:
        return open_workbook(path, sheet)

    encoding = detect_encoding(path)
    with path.open(encoding=encoding, errors="replace") as text:
        is_json = STARTS_LIKE_JSON.match(text.read(4096))
    table = open_json(path, encoding) if is_json else open_delimited(path, encoding)
    if encoding == "cp1252":
        table.notes.append("The file is not UTF-8, so it was read as Western European (Windows-1252).")
    return table


def check_size(size: int) -> None:
    if size > limits.FILE_BYTES:
        raise Refusal(f"The file is over {limits.FILE_BYTES // limits.MEGABYTE:,} MB. Divide it into parts.")
