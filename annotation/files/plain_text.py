"""Plain text: a review on each line, or in each paragraph."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise

from annotation.errors import Refusal
from annotation.files.encoding import NOT_A_TABLE
from annotation.files.header import Header
from annotation.files.rows import Row, Table
from annotation.files.sources import Source

BINARY = re.compile("[\x01-\x08]|\x00.?\x00")
COMMA_OF_A_TABLE = re.compile(r",[^\s\d]|\D,\d")
ENDS_A_SENTENCE = re.compile(r"[.!?…][\"”’')]*\s*$")


def is_prose(name: str, head: str, separator: str, header: Header) -> bool:
    """Whether it has no columns at all. A file that calls itself a table is held to that."""
    if name.lower().endswith((".csv", ".tsv")) or BINARY.search(head):
        return False
    is_grid, known, several, share = header.fit
    if not several:
        return not (known and header.number <= 3)
    typed = separator == "," and not COMMA_OF_A_TABLE.search(",".join(head.splitlines()[:1]))
    return not (
        is_grid or (share > 0.9 and (known or not typed)) or (known and not header.titled and not typed)
    )


def open_plain_text(source: Source, encoding: str, head: str, paragraphs: bool | None) -> Table:
    if BINARY.search(head):
        raise Refusal(NOT_A_TABLE)
    by_paragraph = _has_paragraphs(head) if paragraphs is None else paragraphs

    def rows() -> Iterator[Row]:
        with source.text(encoding) as file:
            for filled, block in groupby(enumerate(file, 1), lambda line: bool(line[1].strip("\x1a \t\r\n"))):
                if filled and by_paragraph:
                    numbers, lines = zip(*block, strict=True)
                    yield Row(f"Line {numbers[0]}", {"text": " ".join(map(str.strip, lines))})
                elif filled:
                    yield from (Row(f"Line {number}", {"text": line.strip()}) for number, line in block)

    note = (
        "The file is plain text, so each line is a review. If empty lines divide them, say so (--paragraphs)."
    )
    if by_paragraph:
        note = "The file is plain text, and empty lines divide its reviews. If not, say so (--no-paragraphs)."
    return Table(["text"], rows, [note], paragraphs=by_paragraph)


def _has_paragraphs(head: str) -> bool:
    """Empty lines divide the reviews if they come often, or if sentences run on from line to line."""
    lines = head.strip().splitlines()
    blocks = [list(block) for filled, block in groupby(lines, lambda line: bool(line.strip())) if filled]
    breaks = [pair for block in blocks for pair in pairwise(block)]
    run_on = sum(not ENDS_A_SENTENCE.search(line) and below.lstrip()[0].islower() for line, below in breaks)
    return len(blocks) > 1 and (run_on > len(breaks) / 2 or (len(blocks) > 2 and len(breaks) < len(blocks)))
