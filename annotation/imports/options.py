"""All that can be said of how a file is to be imported. Whatever is left out is worked out from the file."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any, Literal

import msgspec

from annotation.errors import Refusal
from annotation.files.reviews import gathered
from annotation.files.rows import Table
from annotation.files.sources import Source
from annotation.files.tables import open_table

# Labels of the scheme: "overall,neutral", "aspect:overall", or {"aspect": "overall"}. Empty means none.
Labels = str | dict[str, str]


def mapped(pairs: Iterable[str]) -> dict[str, Labels]:
    """From pairs such as "ADR=side_effects,negative"."""
    labels: dict[str, Labels] = {}
    for pair in pairs:
        theirs, equals, ours = pair.rpartition("=")
        if not equals:
            raise Refusal(f"--map needs THEIRS=OURS, and “{pair}” has no “=”.")
        labels[theirs.strip()] = ours
    return labels


class Options(msgspec.Struct, frozen=True):
    kind: Literal["reviews", "codings", "gold"] = "reviews"
    sheet: str = ""
    encoding: str = ""
    paragraphs: bool | None = None  # it is plain text, and empty lines do or do not divide its reviews
    columns: dict[str, Any] = {}  # fields of `Columns`
    queue: bool = True  # reviews, for coding

    coder: str = ""  # of codings that name none
    label_columns: list[str] = []  # of a coded spreadsheet
    labels: dict[str, Labels] = {}  # by the file's "label" or "question:label"
    # With neither of these, a file in our own format must have no gap or overlap.
    gaps: Literal["", "skip", "join", "label"] = ""
    overlaps: Literal["", "skip", "split"] = ""
    gap_labels: Labels = ""

    def open(self, file: Path | Source) -> Table:
        table = open_table(file, self.sheet, self.encoding, self.paragraphs)
        table.author = " ".join(self.coder.split()) or table.author
        coded = self.kind != "reviews"
        return gathered(table, coded=coded, gold=self.kind == "gold", label_columns=self.label_columns)
