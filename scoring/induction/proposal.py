"""What any miner hands to the workbench: edits to the rule set, and why."""

from hashlib import sha256
from typing import NamedTuple

import msgspec

from scoring.rules.edits import Edit


class Example(NamedTuple):
    """A clause of a development review."""

    review_id: int
    start: int
    end: int


class Proposal(msgspec.Struct, frozen=True):
    key: str  # the same whenever the same change is proposed, so that its rejection can be remembered
    title: str
    edits: tuple[Edit, ...]
    evidence: tuple[tuple[str, str], ...] = ()  # names and values, such as ("Seen in", "12 reviews")
    examples: tuple[Example, ...] = ()
    kind: str = ""

    @property
    def id(self) -> str:
        """Holds none of a review's words, so it can outlive an erasure."""
        return sha256(self.key.encode()).hexdigest()[:20]
