"""Agreement on the labels of given units.

Chance-corrected coefficients are written as 1 − observed / expected disagreement. With one label
in use both are exactly 0, so the result is undefined however the sums were rounded.
"""

from collections.abc import Iterable
from functools import cached_property

import numpy as np

from annotation.stats import distances
from annotation.stats.ratings import Ratings
from annotation.stats.resampling import ONE_LABEL, Estimate, Floats, Integers, Resamples, estimate, ratio


class Pooled:
    """Coefficients over all coders at once, which ask how many chose a label and not who."""

    def __init__(self, ratings: Ratings, resamples: Resamples, undefined_since: str = ONE_LABEL) -> None:
        self.ratings = ratings
        self.resamples = resamples
        self.undefined_since = undefined_since

    def unanimous(self) -> Estimate:
        """The share of units on which every coder agrees."""
        ratings = self.ratings
        first, second = ratings.pairs
        disputed = first[ratings.label[first] != ratings.label[second]]
        one_each = disputed[np.unique(ratings.unit[disputed], return_index=True)[1]]
        return self._estimate(1 - ratio(self.resamples.total(ratings.review[one_each]), self._units))

    def alpha(self, distance: Floats | None = None) -> Estimate:
        """Krippendorff's alpha; nominal unless a distance is given."""
        ratings, margins = self.ratings, self._margins
        if distance is None:
            distance = distances.nominal(ratings.width)
        review, low, high, weight = self._coincidences
        observed = self.resamples.total(review, weight * distance[low, high])
        return self._alpha(observed, between(margins, distance, margins))

    def ordinal_alpha(self) -> Estimate:
        """Labels lie as far apart as their mid-ranks, which every resample moves."""
        margins, width = self._margins, self.ratings.width
        review, low, high, weight = self._coincidences
        cells, cell = np.unique(low * width + high, return_inverse=True)
        ranks = margins.cumsum(axis=1) - margins / 2
        apart = (ranks[:, cells // width] - ranks[:, cells % width]) ** 2
        observed = (self.resamples.sums(review, cell, weight, len(cells)) * apart).sum(axis=1)
        size = margins.sum(axis=1)
        return self._alpha(observed, 2 * size * (margins * (ranks - size[:, None] / 2) ** 2).sum(axis=1))

    def fleiss_kappa(self) -> Estimate:
        """In Gwet's form, which allows missing labels and is Fleiss' own when there are none."""
        return self._estimate(1 - ratio(self._disagreement, self._variety))

    def ac1(self) -> Estimate:
        """Gwet's AC1, over the labels that were used."""
        return self._estimate(1 - ratio(self._disagreement, 1 - self._ac1_chance))

    def ac1_standard_error(self) -> float | None:
        """Gwet's (2008) linearised estimate, with the units of a review summed."""
        ratings, ac1, reviews = self.ratings, self.ac1().value, self.resamples.reviews
        if ac1 is None or reviews < 2:
            return None
        coders, chance = ratings.coders_of_unit, self._ac1_chance[0]
        units = (1 / coders).sum()
        review, weight = self._disputes
        agreed = np.bincount(ratings.review, (coders > 1) / coders, reviews)
        agreed -= np.bincount(review, weight, reviews) / (1 - chance)
        own_chance = (1 - self._prevalence[0, ratings.label]) / (self._labels_used - 1)
        spread = (ac1 + 2 * (1 - ac1) * (own_chance - chance) / (1 - chance)) / coders
        influence = agreed / self._units[0] - np.bincount(ratings.review, spread, reviews) / units
        return float(np.sqrt((influence**2).sum() * reviews / (reviews - 1)))

    def _estimate(self, draws: Floats) -> Estimate:
        return estimate(draws, self.ratings.shared_units, self.undefined_since)

    def _alpha(self, observed: Floats, expected: Floats) -> Estimate:
        return self._estimate(1 - ratio((self._margins.sum(axis=1) - 1) * observed, expected))

    @cached_property
    def _margins(self) -> Floats:
        """How often each label was given to a unit that has another to compare it with."""
        ratings = self.ratings
        return self.resamples.sums(ratings.review, ratings.label, ratings.coders_of_unit > 1, ratings.width)

    @cached_property
    def _differing(self) -> tuple[Integers, Integers]:
        first, second = self.ratings.pairs
        differ = self.ratings.label[first] != self.ratings.label[second]
        return first[differ], second[differ]

    @cached_property
    def _coincidences(self) -> tuple[Integers, Integers, Integers, Floats]:
        """Each differing pair's review, two labels, and weight in Krippendorff's coincidence matrix."""
        ratings = self.ratings
        first, second = self._differing
        low, high = np.sort([ratings.label[first], ratings.label[second]], axis=0)
        return ratings.review[first], low, high, 2 / (ratings.coders_of_unit[first] - 1)

    @cached_property
    def _disputes(self) -> tuple[Integers, Floats]:
        """Each differing pair's review, and its share of the pairs of its unit."""
        first, _ = self._differing
        coders = self.ratings.coders_of_unit[first]
        return self.ratings.review[first], 2 / (coders * (coders - 1))

    @cached_property
    def _units(self) -> Floats:
        coders = self.ratings.coders_of_unit
        return self.resamples.total(self.ratings.review, (coders > 1) / coders).round()

    @cached_property
    def _disagreement(self) -> Floats:
        return ratio(self.resamples.total(*self._disputes), self._units)

    @cached_property
    def _prevalence(self) -> Floats:
        ratings = self.ratings
        shares = self.resamples.sums(ratings.review, ratings.label, 1 / ratings.coders_of_unit, ratings.width)
        return ratio(shares, shares.sum(axis=1, keepdims=True))

    @property
    def _variety(self) -> Floats:
        """The chance that two labels drawn at random differ."""
        return (self._prevalence * (1 - self._prevalence)).sum(axis=1)

    @property
    def _labels_used(self) -> int:
        return np.count_nonzero(self._prevalence[0])

    @property
    def _ac1_chance(self) -> Floats:
        return ratio(self._variety, self._labels_used - 1)


class Pair:
    """Two coders, on the units that they share. Figures are draws, so that pairs can be averaged."""

    def __init__(self, ratings: Ratings, first: Integers, second: Integers, resamples: Resamples) -> None:
        self.n = len(first)
        self.resamples = resamples
        self.review, self.mine, self.theirs = (
            ratings.review[first],
            ratings.label[first],
            ratings.label[second],
        )
        self.width = width = ratings.width
        margins = resamples.sums(self.review, [self.mine, width + self.theirs], 1, 2 * width)
        self.my_margins, self.their_margins = np.hsplit(margins, 2)
        self.units = self.my_margins.sum(axis=1)
        self.differing = resamples.total(self.review[self.mine != self.theirs])

    def percent(self) -> Floats:
        return 1 - ratio(self.differing, self.units)

    def kappa(self, distance: Floats | None = None) -> Floats:
        """Cohen's kappa; weighted if a distance is given."""
        if distance is None:
            distance, observed = distances.nominal(self.width), self.differing
        else:
            observed = self.resamples.total(self.review, distance[self.mine, self.theirs])
        return 1 - ratio(observed * self.units, between(self.my_margins, distance, self.their_margins))


def between(mine: Floats, distance: Floats, theirs: Floats) -> Floats:
    """The distances between all labels on one side and all on the other, summed for each draw."""
    return (mine @ distance * theirs).sum(axis=1)


def mean_of_pairs(draws: Iterable[Floats], n: int) -> Estimate:
    """Each pair counts the same. One whose figure is undefined is left out."""
    stacked = np.array(list(draws), ndmin=2)
    mean = ratio(np.nansum(stacked, axis=0), (~np.isnan(stacked)).sum(axis=0))
    return estimate(mean, n, "each pair used only one label" if len(stacked) > 1 else ONE_LABEL)
