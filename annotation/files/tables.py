"""One way in for CSV, TSV, Excel, ODS, JSON, JSON Lines and plain text, told apart by content."""

import re
from pathlib import Path, PurePath

from annotation.errors import Refusal
from annotation.files.delimited import open_delimited, sniff
from annotation.files.encoding import codec_named, detect_encoding, notes_on
from annotation.files.json_records import open_json
from annotation.files.plain_text import is_prose, open_plain_text
from annotation.files.rows import Table
from annotation.files.sources import Source, of_path, unpacked
from annotation.files.workbook import SIGNATURES, open_workbook

HEAD_CHARACTERS = 200_000
# Also below a comment or a code fence, which is then refused: read as CSV, it would be garbled.
STARTS_LIKE_JSON = re.compile(r'\s*+(?:(?:```|//|/\*|#).*+\s*+)*+(?:\{|\[\s*(?:[\[\]{"]|$))')
OTHER_FORMATS = re.compile(r"\s*(?:<\?xml|<!doctype|<html|<table|%PDF|\{\\rtf)", re.IGNORECASE)


def open_table(
    file: Path | Source, sheet: str = "", encoding: str = "", paragraphs: bool | None = None
) -> Table:
    """`sheet` names one of a workbook's sheets, or of an archive's files."""
    source, members = unpacked(of_path(file) if isinstance(file, Path) else file, sheet)
    if source.starts_with(*SIGNATURES):
        table = open_workbook(source, "" if sheet in members else sheet)
    elif sheet and members and sheet not in members:
        raise Refusal(f"The archive has no file “{sheet}”. It has: {', '.join(members[:20])}.")
    else:
        table = _open_text(source, codec_named(encoding or detect_encoding(source)), paragraphs)
    table.author = PurePath(source.name).stem + (f" ({table.sheet})" if len(table.sheets) > 1 else "")
    if len(members) > 1:
        table.notes.append(f"The archive holds {len(members):,} files. Only “{source.name}” was read.")
        table.sheet, table.sheets = source.name, members
    return table


def _open_text(source: Source, encoding: str, paragraphs: bool | None) -> Table:
    try:
        with source.text(encoding, "replace") as text:
            head = text.read(HEAD_CHARACTERS)
    except UnicodeError:
        raise Refusal(f"The file is not in the encoding {encoding}.") from None
    if OTHER_FORMATS.match(head):
        raise Refusal("This is a web page, XML or a document. Save its table as CSV or Excel (.xlsx).")
    if paragraphs is not None:
        table = open_plain_text(source, encoding, head, paragraphs)
    elif STARTS_LIKE_JSON.match(head[:4096]):
        table = open_json(source, encoding)
    elif is_prose(source.name, head, *(layout := sniff(head))):
        table = open_plain_text(source, encoding, head, None)
    else:
        table = open_delimited(source, encoding, *layout)
    table.encoding = encoding
    table.notes += notes_on(encoding)
    return table
