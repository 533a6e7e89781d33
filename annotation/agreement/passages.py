"""The clauses behind the figures. Whoever is shown them can no longer code their reviews blind."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from annotation.agreement.sample import Facts, Sample
from annotation.alignment import align
from annotation.clauses import Clause, span
from annotation.models import Member
from annotation.stats.comparison import Comparison
from annotation.stats.resampling import Integers

CONTEXT = 120  # characters on each side


class Passage(NamedTuple):
    review: Facts
    start: int
    end: int
    versions: list[tuple[Member, list[Clause]]]

    @property
    def before(self) -> str:
        text = self.review.text[: self.start]
        return text if len(text) <= CONTEXT else "… " + text[-CONTEXT:].partition(" ")[2]

    @property
    def words(self) -> str:
        return self.review.text[self.start : self.end]

    @property
    def after(self) -> str:
        text = self.review.text[self.end :]
        return text if len(text) <= CONTEXT else text[:CONTEXT].rpartition(" ")[0] + " …"


def places(comparison: Comparison, units: Integers) -> list[list[int]]:
    """The review, start and end of each of these clauses of the comparison."""
    entry = np.zeros(comparison.unit.max(initial=0) + 1, int)
    entry[comparison.unit] = np.arange(len(comparison.unit))
    clauses, at = comparison.clauses, entry[units]
    return np.column_stack([comparison.ids[clauses.review[at]], clauses.start[at], clauses.end[at]]).tolist()


def labelled(viewer: Member, places: Sequence[Sequence[int]], pair: Sequence[int]) -> list[Passage]:
    """These clauses, each with the labels of those who have it, or of those of a pair of members."""
    sample = _shown(viewer, [id for id, _, _ in places])
    passages = []
    for id, start, end in places:
        if id not in sample.reviews:
            continue
        versions = [
            (sample.coders[coder], [clause])
            for coder, clauses in sorted(sample.codings(id).items())
            for clause in clauses
            if span(clause) == (start, end) and (not pair or sample.coders[coder].pk in pair)
        ]
        passages.append(Passage(sample.reviews[id], start, end, versions))
    return passages


def reviews_split_differently(comparison: Comparison) -> list[int]:
    review = comparison.clauses.review
    apart = np.bincount(comparison.unit)[comparison.unit] < comparison.codings[review]
    return comparison.ids[np.unique(review[apart])].tolist()


def split_differently(viewer: Member, ids: Sequence[int]) -> list[Passage]:
    """The stretches of these reviews that are not one clause for everyone."""
    sample = _shown(viewer, ids)
    passages = []
    for id in sample.reviews:
        codings = sample.codings(id)
        coders = [sample.coders[coder] for coder in codings]
        passages += [
            Passage(
                sample.reviews[id],
                segment.start,
                segment.end,
                list(zip(coders, segment.versions, strict=True)),
            )
            for segment in align(list(codings.values()))
            if not segment.same_span
        ]
    return passages


def _shown(viewer: Member, ids: Sequence[int]) -> Sample:
    """Any that have been erased since they were listed are not in it."""
    sample = Sample(viewer.study, ids)
    sample.show_to(viewer, sample.reviews)
    return sample
