"""Intervals that resample whole reviews, since a review's clauses are not independent.

Every statistic here is a function of sums over reviews. So a resample is only a weight for each
review, and one matrix product gives the sums of all resamples at once.
"""

import msgspec
import numpy as np
from numpy.typing import ArrayLike, NDArray

Integers = NDArray[np.int64]
Floats = NDArray[np.float64]

RESAMPLES = 1000
SEED = 0
# Past this many reviews, weights are kept as bytes and widened to floats a block at a time.
MOST_AS_FLOATS = 30_000
BLOCK = 2_000

ONE_LABEL = "only one label was used"


class Estimate(msgspec.Struct, frozen=True):
    value: float | None
    n: int
    low: float | None = None
    high: float | None = None
    reason: str | None = None  # why there is no value, in words for the reader


NO_OVERLAP = Estimate(None, 0, reason="no overlap")


class Resamples:
    """The reviews as they are, then `times` seeded resamples of them."""

    def __init__(self, reviews: int, times: int = RESAMPLES) -> None:
        self.reviews = reviews
        self.times = times if reviews > 1 else 0
        random = np.random.default_rng(SEED)
        weights = np.empty((self.times, reviews), np.uint8)
        for row in weights:
            row[:] = np.bincount(random.integers(reviews, size=reviews), minlength=reviews)
        self._weights = weights.T.astype(np.float32 if reviews <= MOST_AS_FLOATS else np.uint8, order="C")

    def sums(self, review: Integers, column: ArrayLike, amount: ArrayLike, width: int) -> Floats:
        """Adds each `amount` to its `column`. Row 0 is for the data itself, the rest for the resamples."""
        from scipy.sparse import csc_array  # slow to import, and every command loads this module

        review, column, amount = map(np.ravel, np.broadcast_arrays(review, column, amount))
        exact = np.bincount(column, amount, width)
        by_review = csc_array((amount.astype(np.float32), (column, review)), (width, self.reviews))
        by_review.eliminate_zeros()
        if self._weights.dtype == np.float32:
            resampled = by_review @ self._weights
        else:
            used = np.flatnonzero(np.diff(by_review.indptr))
            blocks = np.array_split(used, len(used) // BLOCK + 1)
            resampled = sum(by_review[:, block] @ self._weights[block].astype(np.float32) for block in blocks)
        return np.vstack([exact, resampled.T], dtype=np.float64)

    def total(self, review: Integers, amount: ArrayLike = 1) -> Floats:
        return self.sums(review, 0, amount, 1)[:, 0]


def ratio(above: ArrayLike, below: ArrayLike) -> Floats:
    """NaN where there is nothing to divide by."""
    return np.divide(above, np.where(np.equal(below, 0), np.nan, below))


def estimate(draws: Floats, n: int, undefined_since: str = ONE_LABEL) -> Estimate:
    """The first draw, with the middle 95% of those resamples in which the statistic is defined."""
    if not n:
        return NO_OVERLAP
    if np.isnan(draws[0]):
        return Estimate(None, n, reason=undefined_since)
    resampled = draws[1:][~np.isnan(draws[1:])]
    if not len(resampled):
        return Estimate(_rounded(draws[0]), n)
    low, high = np.percentile(resampled, [2.5, 97.5])
    return Estimate(_rounded(draws[0]), n, _rounded(low, 6), _rounded(high, 6))


def _rounded(number: float, digits: int = 12) -> float:
    """Without rounding noise or a negative zero, so that chance agreement prints as 0."""
    return round(float(number), digits) + 0.0
