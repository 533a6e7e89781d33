"""Precision, recall, F and accuracy, with intervals and paired tests that resample whole reviews."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import msgspec
import numpy as np
from numpy.typing import NDArray

from annotation.stats.resampling import Estimate, Floats, Integers, Resamples, estimate, ratio

Given = str | Sequence[str] | None  # one label, several, or no answer
Flags = NDArray[np.bool_]


@dataclass(frozen=True)
class Marks:
    """A scorer's answers to one question beside gold's, with an item in each array for each clause."""

    labels: tuple[str, ...]
    answers: tuple[tuple[str, ...] | None, ...]  # the different ones, which `gold` and `given` index
    review: Integers  # numbered from 0
    gold: Integers
    given: Integers

    @classmethod
    def of(cls, labels: Sequence[str], rows: Iterable[tuple[int, Given, Given]]) -> "Marks":
        """From each clause's review number, gold and answer."""
        codes: dict[tuple[str, ...] | None, int] = {}

        def code(answer: Given) -> int:
            if answer is None:
                return codes.setdefault(None, len(codes))
            chosen = (answer,) if isinstance(answer, str) else tuple(sorted(set(answer)))
            return codes.setdefault(chosen, len(codes))

        table = np.array([(review, code(gold), code(given)) for review, gold, given in rows], np.int64)
        review, gold, given = table.reshape(-1, 3).T
        return cls(tuple(labels), tuple(codes), review, gold, given)

    def where(self, kept: Flags) -> "Marks":
        return replace(self, review=self.review[kept], gold=self.gold[kept], given=self.given[kept])

    @property
    def holds(self) -> Flags:
        """Whether each different answer has each label."""
        rows = [[label in (answer or ()) for label in self.labels] for answer in self.answers]
        return np.array(rows, bool).reshape(len(self.answers), len(self.labels))


class LabelFigures(msgspec.Struct, frozen=True):
    gold: int  # clauses that have the label in gold
    given: int
    both: int
    precision: Estimate
    recall: Estimate
    f1: Estimate


class Figures(msgspec.Struct, frozen=True):
    clauses: int
    reviews: int
    accuracy: Estimate  # with several choices, the share of clauses whose whole set is right
    macro_precision: Estimate
    macro_recall: Estimate
    macro_f1: Estimate
    labels: dict[str, LabelFigures]


class Difference(msgspec.Struct, frozen=True):
    """The first scorer's figure less the second's."""

    change: Estimate
    p: float | None  # two-sided

    def reversed(self) -> "Difference":
        change = self.change
        value, high, low = (None if x is None else 0.0 - x for x in (change.value, change.low, change.high))
        return Difference(Estimate(value, change.n, low, high, change.reason), self.p)


class Draws:
    """Every measure for the data itself (row 0) and for each resample.

    Macro averages are over the labels that gold or the scorer used, and count an undefined figure as 0.
    """

    def __init__(self, marks: Marks, resamples: Resamples) -> None:
        size = max(len(marks.answers), 1)
        pairs, cell = np.unique(marks.gold * size + marks.given, return_inverse=True)
        counts = resamples.sums(marks.review, cell, 1, len(pairs))
        gold, given = np.divmod(pairs, size)
        holds = marks.holds
        self.marks, self.clauses = marks, len(marks.review)
        self.gold, self.given = counts @ holds[gold], counts @ holds[given]
        self.both = counts @ (holds[gold] & holds[given])
        self.accuracy = ratio(counts @ (gold == given), counts.sum(axis=1))
        self.precision, self.recall = ratio(self.both, self.given), ratio(self.both, self.gold)
        self.f1 = ratio(2 * self.both, self.gold + self.given)
        self.macro_f1 = self._macro(self.f1)

    def _macro(self, by_label: Floats) -> Floats:
        return ratio(np.nansum(by_label, axis=1), np.count_nonzero(self.gold + self.given, axis=1))

    def figures(self) -> Figures:
        overall = (self.accuracy, self._macro(self.precision), self._macro(self.recall), self.macro_f1)
        accuracy, precision, recall, f1 = (_estimate(draws, self.clauses) for draws in overall)
        labels = {label: self._label(index) for index, label in enumerate(self.marks.labels)}
        reviews = len(np.unique(self.marks.review))
        return Figures(self.clauses, reviews, accuracy, precision, recall, f1, labels)

    def _label(self, index: int) -> LabelFigures:
        gold, given, both = (int(counts[0, index]) for counts in (self.gold, self.given, self.both))
        precision = _estimate(self.precision[:, index], given, "never given")
        recall = _estimate(self.recall[:, index], gold, "not in gold")
        f1 = _estimate(self.f1[:, index], gold + given - both, "not used")
        return LabelFigures(gold, given, both, precision, recall, f1)


def measure(marks: Marks, resamples: Resamples) -> Figures:
    return Draws(marks, resamples).figures()


def paired(first: Draws, second: Draws) -> dict[str, Difference]:
    """Both must be of the same reviews and resamples."""
    return {
        "accuracy": _difference(first.accuracy - second.accuracy, first.clauses),
        "macro_f1": _difference(first.macro_f1 - second.macro_f1, first.clauses),
    }


def _difference(draws: Floats, clauses: int) -> Difference:
    """p is twice the share of resamples on the rarer side of zero, so it agrees with the interval."""
    resampled = draws[1:][~np.isnan(draws[1:])].round(9)
    rarer = min(np.count_nonzero(resampled <= 0), np.count_nonzero(resampled >= 0))
    p = min(2 * (rarer + 1) / (len(resampled) + 1), 1.0) if len(resampled) else None
    return Difference(_estimate(draws, clauses), p)


def _estimate(draws: Floats, n: int, undefined_since: str = "no label was used") -> Estimate:
    if not n:
        return Estimate(None, 0, reason=undefined_since)
    return estimate(draws, n, undefined_since)


def confusion_cell(marks: Marks, gold: str | None, given: str | None) -> Flags:
    """The clauses that a cell of the confusion matrix counts. None stands for no label.

    With several choices, the diagonal has the labels that both chose, and the other cells those that only
    one did: a missed label is set against each that was given in its place, or else against None.
    """
    size = max(len(marks.answers), 1)
    pairs, cell = np.unique(marks.gold * size + marks.given, return_inverse=True)
    held = [(gold, given) in _cells(*(marks.answers[code] for code in divmod(pair, size))) for pair in pairs]
    return np.array(held, bool)[cell]


def confusion(marks: Marks) -> list[list[int]]:
    """Rows are gold's labels and columns the scorer's, each ending with one for no label."""
    size = max(len(marks.answers), 1)
    place = {label: index for index, label in enumerate([*marks.labels, None])}
    matrix = [[0] * len(place) for _ in place]
    for pair, count in zip(*np.unique(marks.gold * size + marks.given, return_counts=True), strict=True):
        for gold, given in _cells(*(marks.answers[code] for code in divmod(pair, size))):
            matrix[place[gold]][place[given]] += int(count)
    return matrix


def _cells(gold: Sequence[str] | None, given: Sequence[str] | None) -> list[tuple[str | None, str | None]]:
    wanted, chosen = set(gold or ()), set(given or ())
    cells: list[tuple[str | None, str | None]] = [(label, label) for label in wanted & chosen]
    if wanted != chosen or not wanted:
        missed: list[str | None] = [*(wanted - chosen)]
        added: list[str | None] = [*(chosen - wanted)]
        cells += [(row, column) for row in missed or [None] for column in added or [None]]
    return cells
