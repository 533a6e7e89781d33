"""Comparing a coding with the gold, for training rounds and hidden checks."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from annotation.clauses import Clause, span
from annotation.scheme import Label, Question, Scheme

# For the boundaries and for each question, by name: whether each gold clause was matched.
Points = dict[str, list[bool]]
BOUNDARIES = "start"  # no question can have this name


class Verdict(NamedTuple):
    """One gold clause, against the coder's clause that covers most of it."""

    gold: Clause
    given: Clause
    split_well: bool | None  # None where the coder could not change the boundaries
    right: list[Question]
    wrong: list[Question]

    @property
    def matched(self) -> bool:
        return not self.wrong and self.split_well is not False

    @property
    def mistakes(self) -> list[tuple[Question, list[Label], list[Label]]]:
        """Each question that they got wrong, with their labels and the gold's."""
        return [(each, each.chosen(self.given), each.chosen(self.gold)) for each in self.wrong]


def compare(clauses: list[Clause], gold: list[Clause], scheme: Scheme, *, locked: bool) -> list[Verdict]:
    verdicts = []
    for expected in gold:
        given = max(clauses, key=lambda clause: _overlap(clause, expected))
        fair = [question for question in scheme.asked if _can_give(question, expected)]
        right = [question for question in fair if given.get(question.name) == expected[question.name]]
        wrong = [question for question in fair if question not in right]
        split_well = None if locked else span(given) == span(expected)
        verdicts.append(Verdict(expected, given, split_well, right, wrong))
    return verdicts


def points(verdicts: Iterable[Verdict]) -> Points:
    found: Points = {}
    for verdict in verdicts:
        if verdict.split_well is not None:
            found.setdefault(BOUNDARIES, []).append(verdict.split_well)
        for question in verdict.right + verdict.wrong:
            found.setdefault(question.name, []).append(question in verdict.right)
    return found


def percent(reviews: Iterable[Points]) -> int:
    """The weakest part's score: in a total, the suggestions would earn most of the points unaided.

    Rounded down, so that a score never looks like a pass when it is not.
    """
    earned: Counter[str] = Counter()
    possible: Counter[str] = Counter()
    for review in reviews:
        for part, matches in review.items():
            earned[part] += sum(matches)
            possible[part] += len(matches)
    return min((100 * earned[part] // possible[part] for part in possible), default=100)


def _overlap(first: Clause, second: Clause) -> int:
    return min(first["end"], second["end"]) - max(first["start"], second["start"])


def _can_give(question: Question, gold: Clause) -> bool:
    """Gold from an earlier codebook may lack an answer, or hold a label that is no longer offered."""
    return question.name in gold and not any(label.retired for label in question.chosen(gold))
