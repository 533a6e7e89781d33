"""How a learner does on reviews that it has not seen: out-of-fold answers, and the learning curve."""

from collections.abc import Iterator, Sequence
from hashlib import sha256
from typing import Literal, NamedTuple

from annotation.stats.resampling import Estimate, Resamples
from scoring.evaluation.measures import Draws, Figures, Marks, measure, paired
from scoring.learners.method import Progress, portion, quietly
from scoring.learners.model import Training
from scoring.learners.task import Asked, TooLittleGold
from scoring.parsed import Parsed
from scoring.rules.score import Score

FOLDS = 5
CURVE_SHARES = (0.125, 0.25, 0.5, 0.75, 1.0)


class Fold(NamedTuple):
    """Places in the list of reviews. Those to learn from are shuffled, so the first few are a sample."""

    learn: list[int]
    held: list[int]


class Point(NamedTuple):
    reviews: int  # learned from, on average over the folds
    clauses: int
    figures: dict[str, Estimate]  # by question: see `headline`


class Contest(NamedTuple):
    """A model's figure out of fold, and the rules' on the same gold."""

    model: float
    rules: float
    p: float | None  # of the paired bootstrap that evaluations use


def folds(reviews: Sequence[Parsed], count: int = FOLDS) -> list[Fold]:
    """A review is never on both sides, nor are two with the same words. Their order plays no part."""
    keys = [sha256(" ".join(review.tree.text.casefold().split()).encode()).digest() for review in reviews]
    fold_of = {key: rank % count for rank, key in enumerate(sorted(set(keys)))}
    if len(fold_of) < count:
        raise TooLittleGold(f"{count} folds need {count} different reviews, and there are {len(fold_of)}.")
    order = sorted(range(len(reviews)), key=keys.__getitem__)
    return [
        Fold(
            [place for place in order if fold_of[keys[place]] != fold],
            [place for place in order if fold_of[keys[place]] == fold],
        )
        for fold in range(count)
    ]


def out_of_fold(training: Training, count: int = FOLDS, progress: Progress = quietly) -> list[list[Score]]:
    """Each review's scores, from a model that was fitted without it."""
    return _held_out(training, folds(training.reviews, count), progress)


def _held_out(training: Training, parts: Sequence[Fold], progress: Progress) -> list[list[Score]]:
    scores: dict[int, list[Score]] = {}
    for done, (learn, held) in enumerate(parts):
        model = training.model(learn, portion(progress, done / len(parts), (done + 1) / len(parts)))
        scores.update(zip(held, training.scores(model, held), strict=True))
    return [scores[place] for place in range(len(training.reviews))]


def learning_curve(
    training: Training,
    shares: Sequence[float] = CURVE_SHARES,
    count: int = FOLDS,
    progress: Progress = quietly,
) -> Iterator[Point]:
    """Cross-validation that learns from only a share of each fold. Every point is tested on all the gold."""
    reviews, done = training.reviews, 0.0
    for share in shares:
        parts = [
            Fold(learn[: max(1, round(share * len(learn)))], held) for learn, held in folds(reviews, count)
        ]
        scores = _held_out(training, parts, portion(progress, done, done := done + share / sum(shares)))
        learned = [len(reviews[place].clauses) for part in parts for place in part.learn]
        figures = {
            asked.name: headline(asked, measured(asked, reviews, scores)) for asked in training.task.questions
        }
        yield Point(round(len(learned) / count), round(sum(learned) / count), figures)


def measured(asked: Asked, reviews: Sequence[Parsed], scores: Sequence[Sequence[Score]]) -> Figures:
    return measure(marked(asked, reviews, scores), Resamples(len(reviews)))


def marked(asked: Asked, reviews: Sequence[Parsed], scores: Sequence[Sequence[Score]]) -> Marks:
    """The clauses whose gold answers the question."""
    rows = [
        (number, gold, score.labels.get(asked.name) if score.labels else score.polarity)
        for number, (review, given) in enumerate(zip(reviews, scores, strict=True))
        for clause, score in zip(review.clauses, given, strict=True)
        if (gold := asked.gold(clause)) is not None
    ]
    return Marks.of(asked.labels, rows)


def contest(model: Marks, rules: Marks, reviews: int, by: Literal["accuracy", "macro_f1"]) -> Contest:
    resamples = Resamples(reviews)
    both = Draws(model, resamples), Draws(rules, resamples)
    ours, theirs = (getattr(draws.figures(), by).value or 0.0 for draws in both)
    return Contest(ours, theirs, paired(*both)[by].p)


def headline(asked: Asked, figures: Figures) -> Estimate:
    """Accuracy, or with several choices the mean F1 of the labels."""
    return figures.macro_f1 if asked.several else figures.accuracy
