"""A simulated study that codes reviews in random order, or those that `linear` is least sure of first."""

from collections.abc import Iterator
from statistics import fmean

import numpy as np

from benchmarks.figures import Figure
from scoring.learners.model import Training
from scoring.learners.uncertainty import uncertainty
from scoring.learners.validation import Fold, folds
from scoring.parsed import Parsed

REPEATS = 3  # each third of the reviews is the test once, with the rest as the pool to draw from
CODED = (20, 40, 60, 90, 120, 160, 200, 260)  # reviews, after each batch; the first batch is random


def savings(reviews: list[Parsed]) -> Iterator[Figure]:
    """Effort is counted in clauses, and accuracy is the mean of aspect's and polarity's."""
    training, parts = Training("linear", reviews), folds(reviews, REPEATS)
    random, uncertain = (
        np.mean([list(_curve(training, part, by_uncertainty)) for part in parts], axis=0).T
        for by_uncertainty in (False, True)
    )
    for coded, (cost, accuracy), (random_cost, random_accuracy) in zip(
        CODED, uncertain.T, random.T, strict=True
    ):
        note = f"{cost:,.0f} clauses; in random order {random_accuracy:.3f} with {random_cost:,.0f}"
        yield Figure(f"Accuracy after {coded} reviews drawn by uncertainty", accuracy, note=note)
    for coded in (120, 260):
        cost, level = random[:, CODED.index(coded)]
        best = np.maximum.accumulate(uncertain[1])
        needed = np.interp(level, best, uncertain[0])
        name = f"Clauses saved in reaching the accuracy of {coded} random reviews"
        if best[-1] < level:
            yield Figure(name, 0, "%", note=f"uncertainty sampling did not reach {level:.3f}")
        else:
            yield Figure(name, 100 * (1 - needed / cost), "%", note=f"{needed:,.0f} against {cost:,.0f}")


def _curve(training: Training, part: Fold, by_uncertainty: bool) -> Iterator[tuple[int, float]]:
    """The clauses coded and the accuracy, after each batch."""
    order, reviews = part.learn, training.reviews
    for count in CODED:
        coded, pool = order[:count], order[count:]
        model = training.model(coded)
        right = [
            clause[question] == answer
            for place, scores in zip(part.held, training.scores(model, part.held), strict=True)
            for clause, score in zip(reviews[place].clauses, scores, strict=True)
            for question, answer in (score.labels or {}).items()
        ]
        yield sum(len(reviews[place].clauses) for place in coded), fmean(right)
        if by_uncertainty:
            doubt = dict(zip(pool, map(uncertainty, training.scores(model, pool)), strict=True))
            order = coded + sorted(pool, key=doubt.__getitem__, reverse=True)
