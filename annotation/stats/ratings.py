"""Who gave which label to which unit."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from annotation.stats.resampling import Integers


@dataclass(frozen=True)
class Ratings:
    """One entry for each label given, in order of unit and then coder. A missing label has no entry."""

    review: Integers
    unit: Integers
    coder: Integers
    label: Integers
    width: int  # labels are numbered below this

    @classmethod
    def from_matrix(cls, matrix: Integers, width: int) -> "Ratings":
        """From units × coders, with -1 for a missing label. Each unit stands alone, as a review would."""
        unit, coder = np.nonzero(matrix >= 0)
        return cls(unit, unit, coder, matrix[unit, coder], width)

    def where(self, keep: NDArray) -> "Ratings":
        return Ratings(self.review[keep], self.unit[keep], self.coder[keep], self.label[keep], self.width)

    @cached_property
    def coders_of_unit(self) -> Integers:
        """For each entry, how many labels its unit has."""
        return np.bincount(self.unit)[self.unit]

    @cached_property
    def shared_units(self) -> int:
        return int(np.count_nonzero(np.bincount(self.unit) > 1))

    @property
    def shared_reviews(self) -> int:
        return np.count_nonzero(np.bincount(self.review[self.coders_of_unit > 1]))

    @cached_property
    def pairs(self) -> tuple[Integers, Integers]:
        return pairs_within(self.unit)

    @cached_property
    def coder_pairs(self) -> dict[tuple[int, int], tuple[Integers, Integers]]:
        """The pairs of entries of each two coders who share a unit."""
        first, second = self.pairs
        key = self.coder[first] * (self.coder.max(initial=0) + 1) + self.coder[second]
        return {
            (int(self.coder[first[group[0]]]), int(self.coder[second[group[0]]])): (
                first[group],
                second[group],
            )
            for group in groups(key)
        }


def pairs_within(group: Integers) -> tuple[Integers, Integers]:
    """The positions of every two entries of a sorted array that are equal."""
    positions = np.arange(len(group))
    later = np.searchsorted(group, group, side="right") - positions - 1
    first = np.repeat(positions, later)
    return first, first + 1 + steps(later)


def steps(counts: Integers) -> Integers:
    """0, 1, … up to each count in turn."""
    return np.arange(counts.sum()) - np.repeat(counts.cumsum() - counts, counts)


def groups(key: Integers) -> list[Integers]:
    """The positions that hold each key, from the lowest key up."""
    order = np.argsort(key, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(key[order])) + 1) if len(key) else []
