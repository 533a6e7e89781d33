"""How far apart each two labels are, as a square matrix."""

from collections.abc import Sequence

import numpy as np

from annotation.stats.resampling import Floats, ratio


def nominal(width: int) -> Floats:
    return 1 - np.eye(width)


def linear(numbers: Sequence[float]) -> Floats:
    """Scaled to at most 1: no coefficient depends on the scale, and sums then cannot overflow."""
    return np.abs(np.subtract.outer(numbers, numbers)) / (np.ptp(numbers) or 1.0)


def squared(numbers: Sequence[float]) -> Floats:
    return linear(numbers) ** 2


def relative(numbers: Sequence[float]) -> Floats:
    """For a ratio scale, on which 1 and 2 are as far apart as 10 and 20."""
    return np.nan_to_num(ratio(np.subtract.outer(numbers, numbers), np.add.outer(numbers, numbers))) ** 2


def masi(sets: Sequence[frozenset[str]]) -> Floats:
    """Passonneau's (2006) distance: Jaccard's, but gentler when one set holds the other."""
    members = sorted(frozenset().union(*sets))
    holds = np.array([[member in chosen for member in members] for chosen in sets], float)
    both = holds @ holds.T
    size = holds.sum(axis=1)
    either = np.add.outer(size, size) - both
    monotonicity = np.select([both == either, both == np.minimum.outer(size, size)], [1, 2 / 3], 1 / 3)
    return 1 - np.nan_to_num(ratio(both, either), nan=1) * monotonicity
