"""Several coders' codings of many reviews, as arrays with an entry for each clause.

Two clauses are identical where `alignment.align` would give their two codings the same span.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from annotation.clauses import Clause
from annotation.scheme import Question
from annotation.stats.ratings import Ratings, pairs_within, steps
from annotation.stats.resampling import Integers
from annotation.stats.scales import Scale
from annotation.stats.unitizing import Segments


class CodedReview(NamedTuple):
    id: int
    text: str
    codings: Mapping[int, Sequence[Clause]]  # tidy clauses, by the number of their coder
    locked: bool = False  # its coders could not move the boundaries


@dataclass(frozen=True)
class Clauses:
    """In order of review, span and coder."""

    review: Integers
    coder: Integers
    start: Integers
    end: Integers
    glued: NDArray[np.bool_]  # follows the clause before it with no space between
    answers: Integers  # a column for each question; -1 where there is no answer

    def __getitem__(self, chosen: NDArray) -> "Clauses":
        return Clauses(*(getattr(self, field.name)[chosen] for field in fields(self)))


@dataclass(frozen=True)
class Comparison:
    """The reviews that have two codings or more."""

    scales: list[Scale]
    ids: Integers
    characters: Integers
    words: Integers
    locked: NDArray[np.bool_]
    clauses: Clauses

    @classmethod
    def of(cls, reviews: Iterable[CodedReview], questions: Sequence[Question]) -> "Comparison":
        """Takes the reviews one at a time and keeps no clause, so they can be decoded as they are needed."""
        texts: list[str] = []
        facts: list[int] = []
        codings: list[int] = []
        columns: dict[str, list[Any]] = {key: [] for key in ("start", "end", *(q.name for q in questions))}
        for review in reviews:
            if len(review.codings) > 1:
                for coder, clauses in review.codings.items():
                    codings += len(texts), coder, len(clauses)
                    for key, column in columns.items():
                        column += map(dict.get, clauses, repeat(key))
                texts.append(review.text)
                facts += review.id, len(review.text), len(review.text.split()), review.locked

        # In order of text, so that no figure depends on the order of a file or a table.
        order = _integers(sorted(range(len(texts)), key=texts.__getitem__))
        ids, characters, words, locked = _integers(facts).reshape(-1, 4)[order].T
        place, coders, sizes = _integers(codings).reshape(-1, 3).T
        numbers, coders = order.argsort()[place].repeat(sizes), coders.repeat(sizes)
        start, end = _integers(columns["start"]), _integers(columns["end"])
        scales, answers = [], np.empty((len(start), len(questions)), np.int64)
        for number, question in enumerate(questions):
            scale, answers[:, number] = Scale.encode(question, columns[question.name])
            scales.append(scale)
        entries = Clauses(numbers, coders, start, end, start == np.roll(end, 1), answers)
        return cls(
            scales, ids, characters, words, locked > 0, entries[np.lexsort([coders, end, start, numbers])]
        )

    def __len__(self) -> int:
        return len(self.ids)

    def of_reviews(self, ids: Iterable[int]) -> "Comparison":
        chosen = np.isin(self.ids, list(ids))
        return self if chosen.all() else self._only(chosen, True)

    def of_coders(self, *coders: int) -> "Comparison":
        theirs = np.isin(self.clauses.coder, coders)
        codings = np.bincount(self.clauses.review[theirs & self.opens], minlength=len(self))
        return self._only(codings > 1, theirs)

    def _only(self, reviews: NDArray[np.bool_], clauses: NDArray[np.bool_] | bool) -> "Comparison":
        kept = self.clauses[np.flatnonzero(reviews[self.clauses.review] & clauses)]
        kept = replace(kept, review=(reviews.cumsum() - 1)[kept.review])
        ids, characters, words = self.ids[reviews], self.characters[reviews], self.words[reviews]
        return Comparison(self.scales, ids, characters, words, self.locked[reviews], kept)

    @cached_property
    def boundary(self) -> Integers:
        """Numbers the places where clauses start."""
        return _runs(self.clauses.review, self.clauses.start)

    @cached_property
    def unit(self) -> Integers:
        """Numbers the spans: identical clauses share one."""
        return _runs(self.boundary, self.clauses.end)

    @cached_property
    def identical(self) -> NDArray[np.bool_]:
        """Whether another coder has the same span."""
        return np.bincount(self.unit)[self.unit] > 1

    @cached_property
    def opens(self) -> NDArray[np.bool_]:
        """Whether a clause is the first of its coding."""
        review = self.clauses.review
        return self.boundary == self.boundary[np.searchsorted(review, np.arange(len(self)))][review]

    @cached_property
    def codings(self) -> Integers:
        """How many each review has."""
        return np.bincount(self.clauses.review[self.opens], minlength=len(self))

    @cached_property
    def coders(self) -> list[int]:
        return np.unique(self.clauses.coder[self.opens]).tolist()

    @property
    def coder_pairs(self) -> list[tuple[int, int]]:
        """Those who share a review."""
        review, coder = self.clauses.review[self.opens], self.clauses.coder[self.opens]
        pairs = np.sort(coder[np.array(pairs_within(review))], axis=0)
        return sorted(set(zip(*pairs.tolist(), strict=True)))

    def ratings(self, question: int) -> Ratings:
        """The answers on identical clauses."""
        clauses, label = self.clauses, self.clauses.answers[:, question]
        ratings = Ratings(clauses.review, self.unit, clauses.coder, label, len(self.scales[question].choices))
        return ratings.where(self.identical & (label >= 0))

    def segments(self, question: int) -> tuple[Segments, Integers]:
        """A segment for each label of each clause, and the number of coders of each review.

        A review in which someone left the question unanswered has none of either.
        """
        clauses, answer = self.clauses, self.clauses.answers[:, question]
        answered = np.bincount(clauses.review[answer < 0], minlength=len(self)) == 0
        coding = clauses.review * (clauses.coder.max(initial=0) + 1) + clauses.coder
        first_clauses = np.sort(coding[self.opens])
        seat = steps(self.codings)[np.searchsorted(first_clauses, coding)]
        kept = np.flatnonzero(answered[clauses.review])
        row, label = np.nonzero(self.scales[question].holds[answer[kept]])
        at = kept[row]
        segments = Segments(clauses.review[at], seat[at], clauses.start[at], clauses.end[at], label)
        return segments, self.codings * answered


def _integers(values: Iterable[int]) -> Integers:
    return np.fromiter(values, np.int64)


def _runs(*columns: Integers) -> Integers:
    """Numbers the runs of entries that are equal in every column."""
    return np.any([np.diff(column, prepend=-1) for column in columns], axis=0).cumsum() - 1
