"""Lines up codings of one review, for agreement, adjudication and evaluation alike."""

from collections.abc import Sequence
from typing import NamedTuple

from annotation.clauses import Clause, answers


class Segment(NamedTuple):
    """A stretch of text between two boundaries that every coding has, with each coding's clauses in it."""

    start: int
    end: int
    versions: list[list[Clause]]

    @property
    def same_span(self) -> bool:
        """Whether it is one clause in every coding. Otherwise they split it differently."""
        return all(len(version) == 1 for version in self.versions)

    @property
    def agreed(self) -> bool:
        first, *others = (answers(version[0]) for version in self.versions)
        return self.same_span and all(other == first for other in others)


def align(codings: Sequence[Sequence[Clause]]) -> list[Segment]:
    """The segments of the review, in order. The codings must be tidy (`clauses.tidy`)."""
    shared = set.intersection(*({clause["start"] for clause in coding} for coding in codings))
    pieces: dict[int, list[list[Clause]]] = {start: [] for start in sorted(shared)}
    for coding in codings:
        for clause in coding:
            if clause["start"] in shared:
                version: list[Clause] = []
                pieces[clause["start"]].append(version)
            version.append(clause)
    return [Segment(start, versions[0][-1]["end"], versions) for start, versions in pieces.items()]
