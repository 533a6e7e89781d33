"""Which label one coder gave where another gave which."""

import numpy as np

from annotation.stats.ratings import Ratings
from annotation.stats.resampling import Integers
from annotation.stats.scales import Scale


class Confusion:
    """Counts every two coders of a unit. Rows are for the coder who is numbered lower.

    With several choices, the diagonal has the labels that both chose, and the other cells those
    that only one did. A last row and column stand for the other having chosen nothing in its place.
    """

    def __init__(self, scale: Scale, ratings: Ratings) -> None:
        first, second = ratings.pairs
        self.unit = ratings.unit[first]
        mine, theirs = scale.holds[ratings.label[first]], scale.holds[ratings.label[second]]
        self.both, self.only = mine & theirs, [mine & ~theirs, theirs & ~mine]
        if scale.question.kind == "several":
            same = (mine == theirs).all(axis=1)
            self.both = np.column_stack([self.both, same & ~mine.any(axis=1)])
            self.only = [np.column_stack([only, ~same & ~only.any(axis=1)]) for only in self.only]

    def counts(self, *, ordered: bool = True) -> Integers:
        """If it does not matter who gave which label, the matrix is symmetric."""
        apart = (self.only[0].T.astype(float) @ self.only[1].astype(float)).astype(np.int64)
        return (apart if ordered else apart + apart.T) + np.diag(self.both.sum(axis=0))

    def units(self, row: int, column: int, *, ordered: bool = True) -> Integers:
        """Those that a cell counts."""
        mine, theirs = self.only
        counted = self.both[:, row] if row == column else mine[:, row] & theirs[:, column]
        return np.unique(self.unit[counted if ordered else counted | mine[:, column] & theirs[:, row]])
