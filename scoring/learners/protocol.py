"""The papers' way of comparing scorers: cross-validation, and a two-sided t-test over its folds."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from statistics import fmean, stdev
from typing import Any, NamedTuple

import msgspec
from scipy import stats

from annotation.scheme import Question
from scoring.evaluation.measures import Figures
from scoring.learners.catalogue import LEARNERS
from scoring.learners.method import Progress, portion, quietly
from scoring.learners.model import Training
from scoring.learners.task import Asked, Task
from scoring.learners.validation import Fold, folds, headline, measured, out_of_fold
from scoring.parsed import Parsed
from scoring.rules.score import Score
from scoring.scorers import get_scorer

PAPER_FOLDS = 10


class Result(msgspec.Struct, frozen=True):
    scorer: str
    question: str
    figures: Figures  # over all the clauses
    by_fold: list[float | None]  # accuracy, or with several choices mean F1; None where a fold has no answer


class Test(NamedTuple):
    difference: float  # the mean over the folds, of the first scorer's figure less the second's
    t: float | None  # None where the difference is the same in every fold
    p: float | None
    # Folds share most of their training data, so the plain test finds too much (Nadeau & Bengio, 2003).
    corrected_p: float | None


def cross_validate(
    name: str,
    reviews: Sequence[Parsed],
    count: int = PAPER_FOLDS,
    progress: Progress = quietly,
    questions: Sequence[Question] | None = None,
    **options: Any,
) -> list[Result]:
    """A result for each question that the scorer answers. Those that do not learn get the same folds."""
    parts = folds(reviews, count)
    if name in LEARNERS:
        training = Training(name, reviews, questions, portion(progress, 0, 0.1), **options)
        scores = out_of_fold(training, count, portion(progress, 0.1, 1))
        answered = training.task.questions
    else:
        scorer = get_scorer(name)
        scores = [scorer.score(r.tree, r.spans, drug=r.drug, condition=r.condition) for r in reviews]
        task = Task.of(reviews, questions)
        answered = tuple(asked for asked in task.questions if asked.name == task.polarity)
    results = (_result(name, asked, reviews, scores, parts) for asked in answered)
    return [result for result in results if result.figures.clauses]


def _result(
    name: str, asked: Asked, reviews: Sequence[Parsed], scores: Sequence[list[Score]], parts: Sequence[Fold]
) -> Result:
    by_fold = [
        headline(asked, measured(asked, [reviews[at] for at in held], [scores[at] for at in held])).value
        for _, held in parts
    ]
    return Result(name, asked.name, measured(asked, reviews, scores), by_fold)


def t_test(first: Sequence[float | None], second: Sequence[float | None]) -> Test | None:
    """Paired by fold. None if fewer than two folds have both figures."""
    differences = [
        round(a - b, 12) for a, b in zip(first, second, strict=True) if a is not None and b is not None
    ]
    if (count := len(differences)) < 2:
        return None
    mean, spread = fmean(differences), stdev(differences)
    if not spread:
        return Test(mean, None, None, None)
    t = mean / (spread * (1 / count) ** 0.5)
    corrected = mean / (spread * (1 / count + 1 / (len(first) - 1)) ** 0.5)
    p, corrected_p = (2 * float(stats.t.sf(abs(each), count - 1)) for each in (t, corrected))
    return Test(mean, t, p, corrected_p)


def t_tests(results: Sequence[Result]) -> Iterator[tuple[Result, Result, Test]]:
    """For each pair of scorers that answer one question."""
    for first, second in combinations(results, 2):
        if first.question == second.question and (test := t_test(first.by_fold, second.by_fold)):
            yield first, second, test
