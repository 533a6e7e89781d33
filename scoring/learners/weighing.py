"""Models that give each named feature a weight for each label. Only the weights are kept."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from scoring.learners.method import Fit, Method, Predictor, Progress, quietly
from scoring.learners.task import Asked, Table, Task
from scoring.parsed import Parsed

Features = dict[str, float]
NEVER = -30.0  # the log odds of a label that the gold lacks


class Line(NamedTuple):
    weights: Table  # a row for each feature and a column for each label
    bias: Table


Solver = Callable[[Any, Table], Line]  # from features and each row's class, to a column for each class


class Weighing(Method):
    def __init__(self, features: Callable[[Parsed], list[Features]], solve: Solver) -> None:
        self.features, self.solve = features, solve

    def read(self, reviews: Sequence[Parsed], progress: Progress = quietly) -> list[list[Features]]:
        return read_each(self.features, reviews, progress)

    def scales(self, rows: list[Features]) -> Features:
        """The features to keep, and what to multiply each by."""
        return dict.fromkeys(frequencies(rows), 1.0)

    def fit(self, task: Task, readings: Sequence[Any], gold: Table, progress: Progress = quietly) -> Fit:
        rows = [row for review in readings for row in review]
        scales = self.scales(rows) or {"": 1.0}  # with no feature left, only the bias is learned
        scale = np.array(list(scales.values()), np.float32)
        features = matrix(rows, places(scales)) @ sparse.diags(scale)
        line = fit_lines(task, features, gold, self.solve, progress)
        return Fit({"weights": line.weights * scale[:, None], "bias": line.bias}, {"features": list(scales)})

    def predictor(self, task: Task, fit: Fit) -> Predictor:
        known = places(fit.facts["features"])

        def predict(readings: Sequence[Any]) -> Table:
            features = matrix([row for review in readings for row in review], known)
            return task.chances(features @ fit.arrays["weights"] + fit.arrays["bias"])

        return predict


def read_each(read: Callable[[Parsed], Any], reviews: Sequence[Parsed], progress: Progress) -> list[Any]:
    readings = []
    for done, review in enumerate(reviews):
        if done % 100 == 0:
            progress(done / len(reviews))
        readings.append(read(review))
    return readings


def frequencies(rows: Iterable[Features]) -> dict[str, int]:
    """How many rows have each feature, in alphabetical order so that training repeats exactly."""
    return dict(sorted(Counter(name for row in rows for name in row).items()))


def places(names: Iterable[str]) -> dict[str, int]:
    return {name: place for place, name in enumerate(names)}


def matrix(rows: Sequence[Features], known: dict[str, int]) -> sparse.csr_matrix:
    values, columns, ends = [], [], [0]
    for row in rows:
        for name, value in row.items():
            if name in known:
                columns.append(known[name])
                values.append(value)
        ends.append(len(values))
    return sparse.csr_matrix((values, columns, ends), (len(rows), len(known)), np.float32)


def fit_lines(task: Task, features: Any, gold: Table, solve: Solver, progress: Progress = quietly) -> Line:
    """One model for each one-choice question, and one for each label of a several-choice question."""
    lines = []
    for asked, columns in task.columns():
        progress(columns.start / task.width)
        answered = ~np.isnan(gold[:, columns.start])
        lines.append(_fit_question(asked, features[answered], gold[answered, columns], solve))
    return _side_by_side(lines)


def _fit_question(asked: Asked, features: Any, gold: Table, solve: Solver) -> Line:
    if not asked.several:
        return _fit_classes(features, gold.argmax(axis=1), len(asked.labels), solve)
    pairs = (_fit_classes(features, column.astype(int), 2, solve) for column in gold.T)
    return _side_by_side([Line(np.diff(pair.weights), np.diff(pair.bias)) for pair in pairs])


def _fit_classes(features: Any, classes: Table, count: int, solve: Solver) -> Line:
    line = Line(np.zeros((features.shape[1], count), np.float32), np.full(count, NEVER, np.float32))
    seen = np.unique(classes)
    if len(seen) > 1:
        line.weights[:, seen], line.bias[seen] = solve(features, classes)
    else:
        line.bias[seen] = 0
    return line


def _side_by_side(lines: Sequence[Line]) -> Line:
    return Line(np.hstack([line.weights for line in lines]), np.hstack([line.bias for line in lines]))


def solved(estimator: Any, features: Any, classes: Table) -> Line:
    """By one of scikit-learn's linear models, which keep a single line for two classes."""
    estimator.fit(features, classes)
    weights, bias = estimator.coef_.T, estimator.intercept_
    if len(estimator.classes_) == 2:
        return Line(weights * [0, 1], bias * [0, 1])
    return Line(weights, bias)


def support_vectors(features: Any, classes: Table) -> Line:
    from sklearn.svm import LinearSVC

    return solved(LinearSVC(dual=False), features, classes)
