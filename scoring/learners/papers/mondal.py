"""Mondal et al. (2016): the sum of concepts' polarities, and two classifiers on top of it."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from annotation.scheme import POLARITIES, Question
from scoring.learners.method import Fit, Method, Predictor, Progress, quietly
from scoring.learners.papers.words import NEGATIONS, extents, negated, priors
from scoring.learners.task import Asked, Table, Task, polarity_question
from scoring.learners.weighing import Features, Line, Weighing, read_each, support_vectors
from scoring.parsed import Parsed
from scoring.rules.score import polarity

LEAST_VARIANCE = 0.01  # of a feature's variance, lest one that is constant in a class decide alone


def context_polarities(review: Parsed) -> list[float]:
    """Steps 1 to 3 of section 3.2, for each clause."""
    return [
        round(sum(negated(review.tree, extent, values)), 3)
        for extent, values in zip(extents(review), priors(review), strict=True)
    ]


class Sum(Method):
    """Step 4: the sign of the sum."""

    def task(self, reviews: Sequence[Parsed], questions: Sequence[Question] | None) -> Task:
        name = polarity_question(questions)
        return Task((Asked(name, POLARITIES),), name)

    def read(self, reviews: Sequence[Parsed], progress: Progress = quietly) -> list[list[float]]:
        return read_each(context_polarities, reviews, progress)

    def fit(self, task: Task, readings: Sequence[Any], gold: Table, progress: Progress = quietly) -> Fit:
        return Fit()

    def predictor(self, task: Task, fit: Fit) -> Predictor:
        return lambda readings: np.eye(len(POLARITIES))[
            [POLARITIES.index(polarity(total, 0)) for review in readings for total in review]
        ]


def linguistic_features(review: Parsed) -> list[Features]:
    """Section 4.1: the number of negation words, the context's polarity score, and its sense."""
    return [
        {
            "negations": sum(review.tree.words[word] in NEGATIONS for word in extent),
            "score": total,
            "sense": float(np.sign(total)),
        }
        for extent, total in zip(extents(review), context_polarities(review), strict=True)
    ]


def svm() -> Weighing:
    return Weighing(linguistic_features, support_vectors)


def naive_bayes() -> Weighing:
    """Normal densities, as in WEKA. Their logarithms are linear in the features and their squares."""

    def with_squares(review: Parsed) -> list[Features]:
        rows = linguistic_features(review)
        return [row | {f"{name}²": value**2 for name, value in row.items()} for row in rows]

    return Weighing(with_squares, _normal_densities)


def _normal_densities(features: Any, classes: Table) -> Line:
    values = features[:, ::2].toarray()  # in alphabetical order, each feature is followed by its square
    members = [values[classes == each] for each in np.unique(classes)]
    means = np.stack([rows.mean(axis=0) for rows in members], axis=1)
    variances = np.stack([rows.var(axis=0) for rows in members], axis=1)
    variances = np.maximum(variances, LEAST_VARIANCE * (values.var(axis=0)[:, None] + LEAST_VARIANCE))
    weights = np.stack([means / variances, -0.5 / variances], axis=1).reshape(-1, len(members))
    shares = [len(rows) / len(values) for rows in members]
    return Line(weights, np.log(shares) - (means**2 / variances + np.log(variances)).sum(axis=0) / 2)
