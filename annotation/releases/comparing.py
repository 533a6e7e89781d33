"""What differs between two releases of a study."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

import msgspec

from annotation.alignment import Segment, align
from annotation.clauses import Clause
from annotation.files.clause_rows import Line
from annotation.models import Release
from annotation.releases.card import Tally
from annotation.releases.files import GOLD, frozen_lines


class Change(NamedTuple):
    review_key: str
    segments: list[Segment]  # those that differ, each with the earlier version and then the later


class Count(NamedTuple):
    question: str
    label: str
    before: int
    after: int

    @property
    def change(self) -> str:
        return f"{self.after - self.before:+,}".replace("-", "−") if self.after != self.before else ""


@dataclass
class Comparison:
    reviews: Counter[str]  # added, removed, same
    changes: list[Change]
    counts: list[Count]
    choices: list[tuple[str, str, str]]  # the options that differ

    @property
    def relabelled(self) -> int:
        return sum(segment.same_span for change in self.changes for segment in change.segments)

    @property
    def resplit(self) -> int:
        return sum(not segment.same_span for change in self.changes for segment in change.segments)


def compare(before: Release, after: Release) -> Comparison:
    old, new = (release.files.get(name=GOLD) for release in (before, after))
    # Kept as bytes, since objects for every clause of a large release would take ten times the memory.
    earlier = {line["review_key"]: msgspec.json.encode(_labelled(line)) for line in frozen_lines(old)}
    reviews: Counter[str] = Counter()
    changes = []
    for line in frozen_lines(new):
        if (packed := earlier.pop(line["review_key"], None)) is None:
            reviews["added"] += 1
        elif (clauses := msgspec.json.decode(packed)) == _labelled(line):
            reviews["same"] += 1
        else:
            differing = [segment for segment in align([clauses, line["clauses"]]) if not segment.agreed]
            changes.append(Change(line["review_key"], differing))
    reviews["removed"] = len(earlier)

    scheme = after.study.scheme
    was, now = (Tally(frozen_lines(file), scheme).labels for file in (old, new))
    counts = [
        Count(question.title, label.name, was[question.name, label.value], now[question.name, label.value])
        for question in scheme.questions
        for label in question.labels
    ]
    first, second = (
        release.card["choices"] | {"Codebook version": str(release.scheme_version.number)}
        for release in (before, after)
    )
    choices = [
        (option, first[option], choice)
        for option, choice in sorted(second.items())
        if first[option] != choice
    ]
    return Comparison(reviews, changes, counts, choices)


def _labelled(line: Line) -> list[Clause]:
    """The same labels, decided another way, are no change."""
    return [{key: value for key, value in clause.items() if key != "meta"} for clause in line["clauses"]]
