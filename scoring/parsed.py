"""What scorers are measured on, learn from and mine, whether it comes from a study or from a file."""

from collections.abc import Iterable
from typing import Any

import msgspec

from annotation.clauses import Clause, Span, span
from scoring.language.tree import Tree


class Parsed(msgspec.Struct, frozen=True):
    id: int  # the review's, or its place in the file
    tree: Tree
    clauses: list[Clause]  # gold, or the machine's with no polarity
    drug: str = ""
    condition: str = ""
    rating: float | None = None
    rating_scale: float | None = None
    sections: list[dict[str, Any]] = []

    @property
    def spans(self) -> list[Span]:
        return list(map(span, self.clauses))


def unlabelled(spans: Iterable[Span]) -> list[Clause]:
    return [{"start": start, "end": end} for start, end in spans]
