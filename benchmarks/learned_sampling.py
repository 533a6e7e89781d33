"""A simulated study that codes reviews in random order, or those that a model is least sure of first."""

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


def savings(name: str, reviews: list[Parsed]) -> Iterator[Figure]:
    """Effort is counted in clauses, and accuracy is the mean of aspect's and polarity's."""
    training, parts = Training(name, reviews), folds(reviews, REPEATS)
    random, uncertain = (
        np.mean([list(_curve(training, part, by_uncertainty)) for part in parts], axis=0)
        for by_uncertainty in (False, True)
    )
    for coded, (cost, accuracy), (random_cost, random_accuracy) in zip(CODED, uncertain, random, strict=True):
        note = f"{cost:,.0f} clauses; in random order {random_accuracy:.3f} with {random_cost:,.0f}"
        yield Figure(f"Accuracy after {coded} reviews by uncertainty: {name}", accuracy, note=note)
    # Any one accuracy would give a saving that is mostly noise, so take all that both orders reach.
    levels = np.linspace(random[0, 1], min(random[:, 1].max(), uncertain[:, 1].max()), 50, endpoint=False)[1:]
    ours, theirs = (
        np.interp(levels, np.maximum.accumulate(curve[:, 1]), curve[:, 0]).mean()
        for curve in (uncertain, random)
    )
    note = f"{ours:,.0f} against {theirs:,.0f} on average, from {levels[0]:.3f} to {levels[-1]:.3f}"
    yield Figure(
        f"Clauses that uncertainty sampling saves: {name}", 100 * (1 - ours / theirs), "%", note=note
    )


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
