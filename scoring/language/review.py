"""What the language engine needs to know of a review. Never its rating."""

from collections.abc import Mapping, Sequence
from typing import Any, Protocol

# The part of a review's text that came from one column of its file: its "name", "start" and "end".
Section = Mapping[str, Any]


class Review(Protocol):
    """A database row, a file's record or anything else with these attributes."""

    @property
    def text(self) -> str: ...
    @property
    def drug(self) -> str: ...
    @property
    def condition(self) -> str: ...
    @property
    def sections(self) -> Sequence[Section]: ...
