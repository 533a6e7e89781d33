"""How unsure a model is. Only `linear` and `neural` give chances that can be taken at face value."""

from collections.abc import Sequence
from statistics import fmean

from annotation.clauses import Clause, labels_of
from scoring.rules.score import Score


def uncertainty(scores: Sequence[Score]) -> float:
    """Of a review: the share of the model's answers that it expects to be wrong, from 0 to 1.

    It is a mean and not a sum, since a long review costs a coder more.
    """
    doubts = [
        1 - _chance_of(score.labels[question], chances)
        for score in scores
        if score.labels and score.chances
        for question, chances in score.chances.items()
    ]
    return fmean(doubts) if doubts else 0.0


def disputes(clause: Clause, score: Score) -> dict[str, float]:
    """The questions that the model answers otherwise than the clause does, and how sure it is, from 0 to 1.

    Give an out-of-fold score: a model agrees with the gold that it was fitted on.
    """
    return {
        question: _chance_of(answer, (score.chances or {})[question])
        for question, answer in (score.labels or {}).items()
        if clause.get(question) is not None and set(labels_of(clause[question])) != set(labels_of(answer))
    }


def _chance_of(answer: str | list[str], chances: dict[str, float]) -> float:
    """With several choices, that of the least certain label, whether chosen or not."""
    if isinstance(answer, str):
        return chances[answer]
    return min(chance if label in answer else 1 - chance for label, chance in chances.items())
