"""Guessing which of a table's columns hold a review's text, drug, condition, rating and id."""

import re
from collections.abc import Mapping
from itertools import islice
from typing import Any

import msgspec

from annotation.errors import Refusal
from annotation.files import names
from annotation.files.names import find, plain
from annotation.files.rows import Table
from annotation.files.scales import guess_scales

ROLES = {"id": names.ID, "drug": names.DRUG, "condition": names.CONDITION, "rating": names.RATING}
SAMPLE_ROWS = 200
WORD = re.compile(r"[^\W\d_]{2,}")


class Columns(msgspec.Struct, frozen=True):
    """Which column holds what. Those not named here are kept beside the review."""

    text: tuple[str, ...]
    id: str | None = None
    drug: str | None = None
    condition: str | None = None
    rating: str | None = None
    rating_scale: int | None = None  # the best rating possible
    scales: dict[str, int] = {}  # in its place, by source, where the file mixes them

    @property
    def used(self) -> list[str]:
        return [name for name in (*self.text, self.id, self.drug, self.condition, self.rating) if name]

    def describe(self, table: Table) -> str:
        def quoted(name: str) -> str:
            return f"“{table.renamed.get(name, name)}”"

        text = " + ".join(map(quoted, self.text))
        roles = [f"{role} from {quoted(name)}" for role in ROLES if (name := getattr(self, role))]
        scale = f", out of {self.rating_scale}" if self.rating and self.rating_scale else ""
        if self.scales:
            scale = ", " + ", ".join(
                f"out of {top} for “{name}”" for name, top in islice(self.scales.items(), 9)
            )
        return f"{'; '.join([f'Text from {text}', *roles])}{scale}."

    def check(self, table: Table) -> None:
        if not self.text:
            shown = ", ".join(f"“{column[:40]}”" for column in table.columns[:12])
            raise Refusal(f"None of the columns ({shown}) holds the review text. Name that one “review”.")
        if self.rating_scale is not None and not 0 < self.rating_scale < 1000:
            raise Refusal("The highest rating must be from 1 to 999.")
        for name in self.used:
            if name not in table.columns:
                raise Refusal(f"The file has no column “{name}”.")
            if self.used.count(name) > 1:
                raise Refusal(f"The column “{name}” is chosen for two things.")


def guess_columns(table: Table, chosen: Mapping[str, Any] = {}) -> Columns:
    """`chosen` holds the fields that the user has settled. The rest are guessed from the other columns."""
    settled = {role: _spelt(table, chosen[role]) for role in ROLES if role in chosen}
    text = tuple(_spelt(table, name) or name for name in chosen.get("text", ()))
    rows = list(islice(table, SAMPLE_ROWS))
    samples = {
        column: [cell for row in rows if (cell := row.text(column).strip())]
        for column in table.columns
        if column not in (*text, *settled.values())
    }
    roles = {role: find(samples, *known) for role, known in ROLES.items()}
    roles |= {"id": roles["id"] or _index_column(samples)} | settled
    text = text or _text_columns(
        {name: cells for name, cells in samples.items() if name not in roles.values()}
    )
    if chosen.get("rating_scale") is not None or not roles["rating"]:
        return Columns(text, **roles, rating_scale=chosen.get("rating_scale"), scales={})
    guessed = guess_scales(table, text, roles["rating"], roles["id"])
    scales = {source: top for source, top in guessed.items() if top}
    if len(set(scales.values())) > 1:
        return Columns(text, **roles, rating_scale=None, scales=scales)
    return Columns(text, **roles, rating_scale=max(scales.values(), default=None), scales={})


def _spelt(table: Table, name: str) -> str | None:
    """A name that the user typed, as the table spells it."""
    if not name:
        return None
    return name if name in table.columns else find(table.columns, plain(name)) or name


def _index_column(samples: dict[str, list[str]]) -> str | None:
    """pandas and R save their row labels in a first column with no name."""
    first = find(samples, plain(names.unnamed(1)), "unnamed0")
    cells = samples[first] if first else []
    return first if cells and len(set(cells)) == len(cells) and _words(cells) < 2 else None


def _text_columns(samples: dict[str, list[str]]) -> tuple[str, ...]:
    # A column called "reviews" may be a count of them.
    counts = {column for column, cells in samples.items() if cells and all(map(str.isdigit, cells))}
    if whole := find(samples, "text") or find([c for c in samples if c not in counts], *names.TEXT):
        return (whole,)
    prose = {column: cells for column, cells in samples.items() if _may_be_prose(cells)}
    sections = tuple(
        column
        for column in prose
        if (plain(column) in names.SECTION or plain(column).endswith("review"))
        and not find(samples, plain(column) + "review")  # Druglib's `sideEffects` is a grade
    )
    if any(samples[column] for column in sections):
        return sections
    wordiest = max(prose, key=lambda column: _words(prose[column]), default=None)
    return (wordiest,) if wordiest and _words(prose[wordiest]) >= 3 else ()


def _words(cells: list[str]) -> float:
    """How many words a cell has on average. An address or a nested record has none."""
    prose = (cell for cell in cells if not cell.startswith(("http://", "https://", "{", "[{")))
    return sum(len(WORD.findall(cell[:2000])) for cell in prose) / (len(cells) or 1)


def _may_be_prose(cells: list[str]) -> bool:
    is_category = len(cells) >= 20 and len(set(cells)) <= len(cells) / 4
    return not cells or (_words(cells) > 0 and not is_category)
