"""The clauses behind the figures. Whoever is shown them can no longer code their reviews blind."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from annotation.agreement.sample import Facts, Sample
from annotation.alignment import align
from annotation.clauses import Clause
from annotation.models import Member
from annotation.stats.comparison import Comparison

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


def labelled(viewer: Member, sample: Sample, comparison: Comparison, units: Sequence[int]) -> list[Passage]:
    """These clauses of the comparison, each with the labels of those who have it."""
    clauses = comparison.clauses
    entries = [np.flatnonzero(comparison.unit == unit) for unit in units]
    ids = [int(comparison.ids[clauses.review[each[0]]]) for each in entries]
    sample.show_to(viewer, ids)
    passages = []
    for id, each in zip(ids, entries, strict=True):
        start, end = int(clauses.start[each[0]]), int(clauses.end[each[0]])
        versions = [
            (
                sample.coders[coder],
                [clause for clause in sample.codings(id)[coder] if clause["start"] == start],
            )
            for coder in clauses.coder[each].tolist()
        ]
        passages.append(Passage(sample.reviews[id], start, end, versions))
    return passages


def reviews_split_differently(comparison: Comparison) -> list[int]:
    review = comparison.clauses.review
    apart = np.bincount(comparison.unit)[comparison.unit] < comparison.codings[review]
    return comparison.ids[np.unique(review[apart])].tolist()


def split_differently(viewer: Member, sample: Sample, ids: Sequence[int]) -> list[Passage]:
    """The stretches of these reviews that are not one clause for everyone."""
    sample.show_to(viewer, ids)
    passages = []
    for id in ids:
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
