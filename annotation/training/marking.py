"""Comparing a coding with the gold, for training rounds and hidden checks."""

from typing import NamedTuple

from annotation.clauses import Clause, span
from annotation.scheme import Label, Question, Scheme


class Verdict(NamedTuple):
    """One gold clause, against the coder's clause that covers most of it."""

    gold: Clause
    given: Clause
    split_well: bool | None  # None where the coder could not change the boundaries
    right: list[Question]
    wrong: list[Question]

    @property
    def earned(self) -> int:
        return len(self.right) + bool(self.split_well)

    @property
    def possible(self) -> int:
        return len(self.right) + len(self.wrong) + (self.split_well is not None)

    @property
    def mistakes(self) -> list[tuple[Question, list[Label], list[Label]]]:
        """Each question that they got wrong, with their labels and the gold's."""
        return [(each, each.chosen(self.given), each.chosen(self.gold)) for each in self.wrong]


def compare(clauses: list[Clause], gold: list[Clause], scheme: Scheme, *, locked: bool) -> list[Verdict]:
    """Each gold clause is worth a point for its boundaries and one for each question."""
    verdicts = []
    for expected in gold:
        given = max(clauses, key=lambda clause: _overlap(clause, expected))
        fair = [question for question in scheme.asked if _can_give(question, expected)]
        right = [question for question in fair if given.get(question.name) == expected[question.name]]
        wrong = [question for question in fair if question not in right]
        split_well = None if locked else span(given) == span(expected)
        verdicts.append(Verdict(expected, given, split_well, right, wrong))
    return verdicts


def percent(earned: int, possible: int) -> int:
    """Rounded down, so that a score never looks like a pass when it is not."""
    return 100 * earned // possible if possible else 100


def _overlap(first: Clause, second: Clause) -> int:
    return min(first["end"], second["end"]) - max(first["start"], second["start"])


def _can_give(question: Question, gold: Clause) -> bool:
    """Gold from an earlier codebook may lack an answer, or hold a label that is no longer offered."""
    return question.name in gold and not any(label.retired for label in question.chosen(gold))
