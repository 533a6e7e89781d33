"""A rule set's answers on indexed gold, worked out from another rule set's by redoing what can differ."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

import msgspec

from scoring.language.review import Section
from scoring.language.tree import Tree
from scoring.refining.index import Index, Reach
from scoring.rules.edits import Disorder, Pattern, Switch, Term
from scoring.rules.engine import adjacent
from scoring.rules.reading import Context
from scoring.rules.recipes import Recipe
from scoring.rules.score import polarity
from scoring.rules.tagging import Tagging


class Answers(msgspec.Struct, array_like=True, gc=False):
    """One of each for every clause of an index."""

    values: list[float | None]
    polarities: list[str | None]
    aspects: list[str | None]
    leaning: set[int]  # the clauses whose scores may hang on earlier clauses


class Work(msgspec.Struct):
    """What must be redone in one index. Reviews go by their places in it."""

    index: Index
    known: Answers
    to_score: dict[int, set[int]]  # each review's clauses
    to_tag: set[int]

    @property
    def ids(self) -> list[int]:
        return [self.index.ids[review] for review in self.to_score.keys() | self.to_tag]


def changes_everything(old: Recipe, new: Recipe) -> bool:
    switched = any(isinstance(was or now, Switch) for was, now in new.changes_from(old))
    return switched or old.base != new.base or old.lists != new.lists


class Rescoring:
    def __init__(self, old: Recipe | None, new: Recipe) -> None:
        edits = [edit for change in new.changes_from(old) for edit in change if edit] if old else []
        self._scorer, self._everything = new.scorer(), old is None or changes_everything(old, new)
        self._band = self._scorer.rule_set.neutral_band
        self._same_band = old is None or old.scorer().rule_set.neutral_band == self._band
        self._scoring = Reach(edit for edit in edits if isinstance(edit, Term | Disorder | Pattern))
        self._tagging = Reach(edit for edit in edits if isinstance(edit, Tagging))

    def plan(self, index: Index, known: Answers | None) -> Work:
        """`known` are the old rule set's answers."""
        size, to_score = len(index.starts), defaultdict(set)
        for clause in range(size) if self._everything else self._scoring.clauses(index):
            to_score[index.review_of(clause)].add(clause)
        if known is None:
            blank = Answers([None] * size, [None] * size, [None] * size, set())
            return Work(index, blank, to_score, set(to_score))
        return Work(index, known, to_score, self._tagging.reviews(index))

    def carry_out(
        self, work: Work, stored: Mapping[int, tuple[bytes, str]], sections: Mapping[int, list[Section]]
    ) -> Answers:
        """`stored` has each review's tree and text, by id."""
        index, known = work.index, work.known
        new = Answers(
            known.values[:],
            known.polarities[:],
            known.aspects[:] if work.to_tag else known.aspects,
            set(known.leaning),
        )
        if not self._same_band:
            new.polarities = [None if value is None else polarity(value, self._band) for value in new.values]
        for review in work.to_score.keys() | work.to_tag:
            if (pk := index.ids[review]) not in stored:
                continue  # erased just now
            whole = self._everything or review in work.to_tag
            tree = (Tree.from_bytes if whole else Tree.lazily)(*stored[pk])
            every, about = index.clauses_of(review), (index.drugs[review], index.conditions[review])
            if changed := work.to_score.get(review):
                changed = changed | known.leaning.intersection(range(min(changed), every.stop))
                context = Context(self._scorer.situations.vocabulary(*about), *about)
                self._score(index, every.start, sorted(changed), tree, context, new)
            if review in work.to_tag:
                spans = [(index.starts[clause], index.ends[clause]) for clause in every]
                aspects = self._scorer.tagger.aspects(tree, spans, *about, sections.get(pk, []))
                new.aspects[every.start : every.stop] = aspects
        return new

    def _score(
        self, index: Index, first: int, clauses: list[int], tree: Tree, context: Context, into: Answers
    ) -> None:
        places = iter(clauses)
        for run in adjacent(tree, _spans(index, clauses)):
            these = [next(places) for _ in run]
            before = these[0] - 1
            follows = before >= first and tree.within(0, index.ends[before]).stop == run[0].start
            scores = self._scorer.score_run(tree, run, context, (follows and into.values[before]) or 0.0)
            for clause, extent, score in zip(these, run, scores, strict=True):
                into.values[clause], into.polarities[clause] = score.value, score.polarity
                (into.leaning.add if extent.start in context.leaning else into.leaning.discard)(clause)


def _spans(index: Index, clauses: Iterable[int]) -> list[tuple[int, int]]:
    return [(index.starts[clause], index.ends[clause]) for clause in clauses]
