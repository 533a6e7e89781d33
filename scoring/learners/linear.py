"""Logistic regression on a clause's named features and its words' vectors."""

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from scoring.language import parser
from scoring.learners.features import features
from scoring.learners.method import Fit, Method, Predictor, Progress, portion, quietly
from scoring.learners.task import Table, Task
from scoring.learners.weighing import (
    Features,
    Line,
    fit_lines,
    frequencies,
    matrix,
    places,
    read_each,
    solved,
)
from scoring.parsed import Parsed

# How freely each kind of feature may be weighted: the larger, the less it is held towards zero.
SCALES = {
    "word": 0.4, "pair": 0.4, "letters": 0.3, "concept": 0.1, "place": 0.1, "condition": 0.05,
    "cue": 0.1, "main": 0.1, "cues": 0.04, "votes": 0.25, "trace": 0.08, "rules": 0.08,
    "toned": 0.05, "tonedvotes": 0.18, "near": 0.1, "nearcue": 0.04, "nearword": 0.1, "review": 0.2,
}  # fmt: skip
VECTOR_SCALE = 0.25
RARER_COUNTS_MORE = frozenset({"word", "pair", "letters", "nearword"})
FIT = 6  # scikit-learn's C


class Reading(NamedTuple):
    rows: list[Features]
    vectors: Table


class Linear(Method):
    def read(self, reviews: Sequence[Parsed], progress: Progress = quietly) -> list[Reading]:
        return read_each(lambda review: Reading(features(review), _vectors(review)), reviews, progress)

    def fit(self, task: Task, readings: Sequence[Reading], gold: Table, progress: Progress = quietly) -> Fit:
        rows = [row for reading in readings for row in reading.rows]
        scales = {
            name: _scale(name, count / len(rows)) for name, count in frequencies(rows).items() if count > 1
        }
        scale = np.array([*scales.values(), *[VECTOR_SCALE] * readings[0].vectors.shape[1]], np.float32)
        table = _table(readings, places(scales)) @ sparse.diags(scale)
        line = fit_lines(task, table, gold, _regress, portion(progress, 0.1, 1))
        arrays = {
            "weights": line.weights * scale[:, None],
            "bias": line.bias,
            "thresholds": _thresholds(gold),
        }
        return Fit(arrays, {"features": list(scales)})

    def predictor(self, task: Task, fit: Fit) -> Predictor:
        log_odds = odds(fit)
        return lambda readings: task.chances(log_odds(readings))


def odds(fit: Fit) -> Callable[[Sequence[Reading]], Table]:
    known = places(fit.facts["features"])
    return lambda readings: _table(readings, known) @ fit.arrays["weights"] + fit.arrays["bias"]


def _scale(name: str, share: float) -> float:
    kind = name.partition(" ")[0]
    return SCALES[kind] * (-math.log(share) / 4 if kind in RARER_COUNTS_MORE else 1)


def _thresholds(gold: Table) -> Table:
    """F1 is highest at a threshold of half of itself (Lipton et al., 2014), and rare labels have a low F1."""
    rates = np.nansum(gold, axis=0) / np.maximum(1, np.count_nonzero(~np.isnan(gold), axis=0))
    return np.clip(0.6 * rates**0.4, 0.15, 0.5)


def _vectors(review: Parsed) -> Table:
    """The direction of the sum of each clause's words."""
    vectors = parser.load().vocab.vectors
    rows = np.asarray(vectors.find(keys=review.tree.words))
    sums = np.zeros((len(review.clauses), vectors.shape[1]), np.float32)
    for total, span in zip(sums, review.spans, strict=True):
        words = rows[review.tree.within(*span)]
        total += vectors.data[words[words >= 0]].sum(axis=0)
    return sums / np.maximum(np.linalg.norm(sums, axis=1, keepdims=True), 1e-6)


def _table(readings: Sequence[Reading], known: dict[str, int]) -> sparse.csr_matrix:
    named = matrix([row for reading in readings for row in reading.rows], known)
    return sparse.hstack([named, sparse.csr_matrix(np.vstack([each.vectors for each in readings]))], "csr")


def _regress(table: Any, classes: Table) -> Line:
    from sklearn.linear_model import LogisticRegression

    return solved(LogisticRegression(C=FIT, solver="newton-cg", tol=1e-3), table, classes)
