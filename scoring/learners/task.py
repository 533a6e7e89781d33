"""What a model is asked: questions whose labels are the columns of a table, with a row for each clause."""

from collections.abc import Iterator, Sequence

import msgspec
import numpy as np
from numpy.typing import NDArray

from annotation.clauses import Clause, answers, labels_of
from annotation.errors import Refusal
from annotation.scheme import Question
from scoring.parsed import Parsed

Table = NDArray[np.floating]
Answer = str | list[str]

FEWEST_REVIEWS = 5
FEWEST_CLAUSES = 30
MOST_LABELS = 200  # more than that is free text, such as a coder's note


class TooLittleGold(Refusal):
    pass


class Asked(msgspec.Struct, frozen=True):
    name: str
    labels: tuple[str, ...]  # those that the gold uses
    several: bool = False
    exclusive: tuple[str, ...] = ()
    # No coder answers a derived question. Its one label applies where another question has any of these.
    derived_from: tuple[str, tuple[str, ...]] | None = None

    def gold(self, clause: Clause) -> Answer | None:
        if self.derived_from is None:
            return clause.get(self.name)
        question, labels = self.derived_from
        if clause.get(question) is None:
            return None
        return [] if set(labels).isdisjoint(labels_of(clause[question])) else list(self.labels)

    def answer(self, chances: Table, thresholds: Table) -> Answer:
        if not self.several:
            return self.labels[chances.argmax()]
        passed = {
            label: chance
            for label, chance, threshold in zip(self.labels, chances, thresholds, strict=True)
            if chance > threshold
        }
        if passed and (likeliest := max(passed, key=passed.__getitem__)) in self.exclusive:
            return [likeliest]
        return [label for label in passed if label not in self.exclusive]


class Task(msgspec.Struct, frozen=True):
    questions: tuple[Asked, ...]
    polarity: str = "polarity"  # the question that gives a score its polarity and value
    skipped: dict[str, str] = {}  # the questions that cannot be learned yet, and why

    @classmethod
    def of(cls, reviews: Sequence[Parsed], questions: Sequence[Question] | None = None) -> "Task":
        """The scheme's `questions`, or else all that the clauses answer. Refuses if none can be learned."""
        clauses = [clause for review in reviews for clause in review.clauses]
        scheme = {question.name: question for question in questions or ()}
        names = scheme or dict.fromkeys(name for clause in clauses for name in answers(clause))
        asked, skipped = [], {}
        for name in names:
            if reason := _lack(name, reviews):
                skipped[name] = reason
            else:
                asked.append(_asked(name, clauses, scheme.get(name)))
        if not asked:
            reason = next(iter(skipped.values()), "No clause has labels.")
            raise TooLittleGold(f"There is too little gold to learn from. {reason}")
        return cls(tuple(asked), polarity_question(questions), skipped)

    def columns(self) -> Iterator[tuple[Asked, slice]]:
        start = 0
        for asked in self.questions:
            yield asked, slice(start, start := start + len(asked.labels))

    @property
    def width(self) -> int:
        return sum(len(asked.labels) for asked in self.questions)

    def gold(self, reviews: Sequence[Parsed]) -> Table:
        """1 for a clause's labels and 0 for the others, or NaN where it does not answer the question."""
        rows = [
            [
                np.nan if (answer := asked.gold(clause)) is None else label in labels_of(answer)
                for asked in self.questions
                for label in asked.labels
            ]
            for review in reviews
            for clause in review.clauses
        ]
        return np.array(rows, np.float32).reshape(-1, self.width)

    def chances(self, odds: Table) -> Table:
        """From log odds. The chances of a one-choice question add up to 1."""
        chances = np.exp(-np.logaddexp(0, -odds))
        for asked, columns in self.columns():
            if not asked.several:
                powers = np.exp(odds[:, columns] - odds[:, columns].max(axis=1, keepdims=True))
                chances[:, columns] = powers / powers.sum(axis=1, keepdims=True)
        return chances


def polarity_question(questions: Sequence[Question] | None) -> str:
    """A scheme says which, if any, takes the machine's polarity. A file has only the name to go by."""
    if not questions:
        return "polarity"
    return next((each.name for each in questions if each.machine == "polarity"), "")


def _lack(name: str, reviews: Sequence[Parsed]) -> str:
    given = [[each[name] for each in review.clauses if each.get(name) is not None] for review in reviews]
    answered = [frozenset(labels_of(answer)) for review in given for answer in review]
    sources = len({review.id for review, answers in zip(reviews, given, strict=True) if answers})
    if len(answered) < FEWEST_CLAUSES or sources < FEWEST_REVIEWS:
        return (
            f"“{name}” needs at least {FEWEST_CLAUSES} clauses from {FEWEST_REVIEWS} reviews, "
            f"and has {len(answered):,} from {sources:,}."
        )
    if len(set(answered)) == 1:
        return f"Every clause has the same answer to “{name}”."
    if len(frozenset[str]().union(*answered)) > MOST_LABELS:
        return f"“{name}” has more than {MOST_LABELS} different labels."
    return ""


def _asked(name: str, clauses: Sequence[Clause], question: Question | None) -> Asked:
    used = {label for clause in clauses for label in labels_of(clause.get(name))}
    if question is None:
        several = any(isinstance(clause.get(name), list) for clause in clauses)
        return Asked(name, tuple(sorted(used)), several)
    labels = [label for label in question.labels if label.value in used]
    exclusive = tuple(label.value for label in labels if label.exclusive)
    return Asked(name, tuple(label.value for label in labels), question.kind == "several", exclusive)
