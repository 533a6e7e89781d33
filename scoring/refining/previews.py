"""What if: the development clauses that a change of rules fixes and breaks. No test clause is ever read."""

from collections import Counter
from collections.abc import Sequence
from itertools import compress, count
from operator import ne
from typing import NamedTuple

import msgspec

from scoring.refining.shelves import Shelves
from scoring.rules.recipes import Recipe

Label = str | None
Tally = Counter[tuple[Label, Label]]  # clauses, by gold and answer


class Change(NamedTuple):
    review_id: int
    start: int
    end: int
    gold: str
    before: Label  # None where the scorer failed
    after: Label


class Figures(msgspec.Struct, frozen=True):
    accuracy: float
    macro_f1: float  # the mean over the labels that gold or the scorer used

    @classmethod
    def of(cls, tally: Tally) -> "Figures":
        labels = sorted({label for pair in +tally for label in pair if label})
        mentions = {label: sum(pair.count(label) * n for pair, n in tally.items()) for label in labels}
        f1 = [2 * tally[label, label] / mentions[label] for label in labels]
        right = sum(tally[label, label] for label in labels)
        return cls(right / (tally.total() or 1), sum(f1) / (len(f1) or 1))


class Effect(msgspec.Struct, frozen=True):
    """On the answers to one question."""

    clauses: int  # that have gold for it
    before: Figures
    after: Figures
    fixed: list[Change]
    broken: list[Change]
    still_wrong: list[Change]  # but with another answer

    @property
    def accuracy_change(self) -> float:
        return self.after.accuracy - self.before.accuracy

    @property
    def macro_f1_change(self) -> float:
        return self.after.macro_f1 - self.before.macro_f1

    @property
    def changed(self) -> int:
        return len(self.fixed) + len(self.broken) + len(self.still_wrong)


class Preview(msgspec.Struct, frozen=True):
    polarity: Effect
    aspect: Effect


def compare(shelves: Shelves, old: Recipe, new: Recipe) -> Preview:
    numbers = list(shelves.sizes)
    indexes, before = shelves.indexes(numbers), shelves.answers(old, numbers)
    after = shelves.answers(new, numbers, like=old if old == shelves.draft else None)

    def effect(question: str) -> Effect:
        tally, changes = Tally(), []
        for number in numbers:
            index = indexes[number]
            gold, was, now = (getattr(each, question) for each in (index, before[number], after[number]))
            tally.update(zip(gold, was, strict=True))
            for clause in compress(count(), map(ne, was, now)) if was != now else ():
                where = index.ids[index.review_of(clause)], index.starts[clause], index.ends[clause]
                changes.append(Change(*where, gold[clause], was[clause], now[clause]))
        coded = Counter({pair: clauses for pair, clauses in tally.items() if pair[0]})
        return _effect(coded, sorted(change for change in changes if change.gold))

    return Preview(effect("polarities"), effect("aspects"))


def _effect(before: Tally, changes: Sequence[Change]) -> Effect:
    after = before.copy()
    after.subtract((change.gold, change.before) for change in changes)
    after.update((change.gold, change.after) for change in changes)
    return Effect(
        before.total(),
        Figures.of(before),
        Figures.of(after),
        fixed=[change for change in changes if change.after == change.gold],
        broken=[change for change in changes if change.before == change.gold],
        still_wrong=[change for change in changes if change.gold not in (change.before, change.after)],
    )
