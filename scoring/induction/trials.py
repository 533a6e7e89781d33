"""Trying edits on the mined clauses, and choosing the best of them with no two doing the same work."""

import heapq
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from scoring.induction.labels import Labels, labels_of
from scoring.induction.occurrences import Ints, Occurrences
from scoring.rules.edits import Pattern, Term
from scoring.rules.engine import RuleScorer
from scoring.rules.recipes import Recipe, apply

Merits = NDArray[np.float64]  # for each clause, what each answer to it is worth

MOST_RESCORED = 1500  # clauses: a commoner term is grammar, which a prior does not mend


class Trial(NamedTuple):
    term: int
    edit: Term | Pattern
    merits: Merits
    caution: float = 1  # the standard errors by which its gain must beat chance


class Choice(NamedTuple):
    trial: Trial
    clauses: Ints  # those whose answer changes
    before: Labels
    after: Labels


class Trials:
    def __init__(self, found: Occurrences, recipe: Recipe, tick: Callable[[], object]) -> None:
        """`tick` is called now and then, and may raise to stop the work."""
        self.found, self._scorer, self._tick = found, recipe.scorer(), tick
        self._original = self._answers(self._scorer, np.arange(len(found.clauses)))
        self.answers = self._original.copy()  # with all that has been chosen so far
        # The length of the pattern chosen for each clause, since the longest wins.
        self._decided_by = np.zeros_like(self.answers)
        self._chosen: set[int] = set()

    def choose(self, trials: Iterable[Trial], most: int) -> Iterator[Choice]:
        """Greedily, by what each adds to those before it. An earlier choice seldom raises a gain."""
        waiting = [(-np.inf, place, trial, *self._outcome(trial)) for place, trial in enumerate(trials)]
        while waiting and most:
            _, place, trial, reached, answers = heapq.heappop(waiting)
            length = trial.edit.term.count(" ") + 1 if isinstance(trial.edit, Pattern) else 0
            free = self._decided_by[reached] <= length
            changed = free & (answers != self.answers[reached])
            clauses, after = reached[changed], answers[changed]
            gains = trial.merits[clauses, after] - trial.merits[clauses, self.answers[clauses]]
            gain = gains.sum() - trial.caution * np.sqrt(gains @ gains)
            if gain <= 0 or trial.term in self._chosen:
                continue
            if waiting and gain < -waiting[0][0]:
                heapq.heappush(waiting, (-gain, place, trial, reached, answers))
                continue
            yield Choice(trial, clauses, self.answers[clauses], after)
            self.answers[clauses], self._decided_by[reached[free]] = after, length
            self._chosen.add(trial.term)
            most -= 1

    def _outcome(self, trial: Trial) -> tuple[Ints, Labels]:
        """The clauses that the edit decides, and its answers."""
        self._tick()
        clauses = self.found.clauses_with(trial.term)
        if isinstance(trial.edit, Pattern):
            return clauses, labels_of([trial.edit.outcome]).repeat(len(clauses))
        if len(clauses) > MOST_RESCORED:
            clauses = clauses[:0]
        answers = self._answers(RuleScorer(apply(self._scorer.rule_set, [trial.edit]), self._scorer), clauses)
        changed = answers != self._original[clauses]
        return clauses[changed], answers[changed]

    def _answers(self, scorer: RuleScorer, clauses: Ints) -> Labels:
        """Each clause is read alone, so that a trial need not score its neighbours."""
        score = scorer.score
        return labels_of(
            score(review.tree, [span], drug=review.drug, condition=review.condition)[0].polarity or "neutral"
            for review, span in map(self.found.clauses.__getitem__, clauses.tolist())
        )
