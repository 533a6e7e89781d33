"""Gold clauses indexed by word, so that an edit is tried only on the clauses that it can change."""

from array import array
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from functools import cache

import msgspec

from scoring.parsed import Parsed
from scoring.rules.edits import Worded
from scoring.rules.matching import applies
from scoring.rules.notation import bare, expand, is_wildcard
from scoring.rules.spelling import Speller


class Index(msgspec.Struct, array_like=True, gc=False):
    """Reviews and clauses go by their places in these lists."""

    ids: list[int] = []
    drugs: list[str] = []
    conditions: list[str] = []
    firsts: list[int] = msgspec.field(default_factory=lambda: [0])  # each review's first clause, then the end
    starts: list[int] = []
    ends: list[int] = []
    polarities: list[str | None] = []  # gold
    aspects: list[str | None] = []
    words: dict[str, bytes] = {}  # the clauses that hold a word or a lemma, packed
    unknown: dict[str, list[int]] = {}  # likewise, for words that may be misspelt

    @classmethod
    def of(cls, reviews: Iterable[Parsed], polarity: str, aspect: str) -> "Index":
        """`polarity` and `aspect` name the questions that the machine answers."""
        index, words = cls(), defaultdict(list)
        for review in reviews:
            tree = review.tree
            for clause in review.clauses:
                place, extent = len(index.starts), tree.within(clause["start"], clause["end"])
                for word in {
                    *tree.words[extent.start : extent.stop],
                    *tree.lemmas[extent.start : extent.stop],
                }:
                    words[word].append(place)
                for odd in filter(extent.__contains__, tree.unknown):
                    index.unknown.setdefault(tree.words[odd], []).append(place)
                index.starts.append(clause["start"])
                index.ends.append(clause["end"])
                index.polarities.append(clause.get(polarity))
                index.aspects.append(clause.get(aspect))
            index.ids.append(review.id)
            index.drugs.append(review.drug)
            index.conditions.append(review.condition)
            index.firsts.append(len(index.starts))
        index.words = {word: array("I", places).tobytes() for word, places in words.items()}
        return index

    def review_of(self, clause: int) -> int:
        return bisect_right(self.firsts, clause) - 1

    def clauses_of(self, review: int) -> range:
        return range(self.firsts[review], self.firsts[review + 1])

    def holding(self, word: str) -> set[int]:
        return set(array("I", self.words.get(word, b"")))


class Reach:
    """Where some edits may act. It errs only on the side of too many."""

    def __init__(self, edits: Iterable[Worded]) -> None:
        self._terms = {
            (edit.when, tuple(bare(word) for word in words if not is_wildcard(word)))
            for edit in edits
            for words in expand(edit.term)
        }
        words = {word for _, term in self._terms for word in term}
        self._initials = {word[0] for word in words}
        self._near = cache(Speller(words).near)

    def clauses(self, index: Index) -> set[int]:
        """Those with all the words of a term, however spelt."""
        misspelt, found = defaultdict(list), set[int]()
        for odd, places in index.unknown.items():
            for word in self._near(odd) if odd[0] in self._initials else ():
                misspelt[word] += places
        for when, term in self._terms:
            places_of_all = set.intersection(*(index.holding(word).union(misspelt[word]) for word in term))
            # A term's first word also becomes one that misspellings are corrected to.
            places_of_all.update(misspelt[term[0]], index.unknown.get(term[0], ()))
            found.update(
                place for place in places_of_all if not when or _applies(when, index, index.review_of(place))
            )
        return found

    def reviews(self, index: Index) -> set[int]:
        """Those with all the words of a term."""
        return {
            review
            for when, term in self._terms
            for review in set.intersection(*(set(map(index.review_of, index.holding(word))) for word in term))
            if _applies(when, index, review)
        }


def _applies(when: tuple[str, ...], index: Index, review: int) -> bool:
    return applies(when, index.drugs[review], index.conditions[review])
