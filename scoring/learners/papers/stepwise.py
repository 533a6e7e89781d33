"""Forward stepwise logistic regression, with the Wald statistics that papers print."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import chdtrc, expit

from scoring.learners.task import Table

ENTER, REMOVE = 0.05, 0.10  # the usual limits of p, for the likelihood-ratio test
RIDGE = 1e-4  # keeps the coefficients finite where a feature separates the classes
CONSTANT = "Constant"


class Coefficient(NamedTuple):
    term: str
    b: float
    standard_error: float
    wald: float
    p: float  # with one degree of freedom


class _Regression(NamedTuple):
    b: Table
    covariance: Table
    deviance: float


def stepwise(features: Table, outcomes: Table, names: Sequence[str]) -> list[Coefficient]:
    """The chosen terms in the order of `names`, and then the constant."""

    def regress(terms: frozenset[int]) -> _Regression:
        return _regress(np.column_stack([features[:, sorted(terms)], np.ones(len(features))]), outcomes)

    terms: frozenset[int] = frozenset()
    tried = set()
    while terms not in tried:
        tried.add(terms)
        deviance = regress(terms).deviance
        change = {term: abs(regress(terms ^ {term}).deviance - deviance) for term in range(len(names))}
        weakest = min(terms, key=change.__getitem__, default=None)
        strongest = max(change.keys() - terms, key=change.__getitem__, default=None)
        if weakest is not None and chdtrc(1, change[weakest]) > REMOVE:
            terms -= {weakest}
        elif strongest is not None and chdtrc(1, change[strongest]) < ENTER:
            terms |= {strongest}
    final = regress(terms)
    errors = np.sqrt(final.covariance.diagonal())
    chosen = [*(names[term] for term in sorted(terms)), CONSTANT]
    return [
        Coefficient(term, b, error, (b / error) ** 2, float(chdtrc(1, (b / error) ** 2)))
        for term, b, error in zip(chosen, final.b.tolist(), errors.tolist(), strict=True)
    ]


def _regress(features: Table, outcomes: Table) -> _Regression:
    """By Newton's method, with a step halved until it helps."""

    def loss(b: Table) -> float:
        odds = features @ b
        return 2 * float((np.logaddexp(0, odds) - outcomes * odds).sum()) + RIDGE * float(b @ b)

    b = np.zeros(features.shape[1])
    deviance = loss(b)
    while True:
        chances = expit(features @ b)
        information = (features.T * (chances * (1 - chances))) @ features + RIDGE * np.eye(len(b))
        step = np.linalg.solve(information, features.T @ (outcomes - chances) - RIDGE * b)
        while (lower := loss(b + step)) > deviance + 1e-9:
            step /= 2
        if deviance - lower < 1e-7:
            return _Regression(b + step, np.linalg.inv(information), lower)
        b, deviance = b + step, lower
