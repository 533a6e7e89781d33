"""Gold clauses indexed by word, so that an edit is tried only on the clauses that it can change."""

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

NOTHING = msgspec.Raw(msgspec.msgpack.encode({}))
_words = msgspec.msgpack.Decoder(dict[str, msgspec.Raw]).decode
_places = msgspec.msgpack.Decoder(list[int]).decode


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
    # The clauses that hold each word or lemma: by first letter, and left packed until one is looked up.
    words: dict[str, msgspec.Raw] = {}
    unknown: dict[str, msgspec.Raw] = {}  # likewise, for words that may be misspelt

    @classmethod
    def of(cls, reviews: Iterable[Parsed], polarity: str, aspect: str) -> "Index":
        """`polarity` and `aspect` name the questions that the machine answers."""
        index, words, unknown = cls(), defaultdict(list), defaultdict(list)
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
                    unknown[tree.words[odd]].append(place)
                index.starts.append(clause["start"])
                index.ends.append(clause["end"])
                index.polarities.append(clause.get(polarity))
                index.aspects.append(clause.get(aspect))
            index.ids.append(review.id)
            index.drugs.append(review.drug)
            index.conditions.append(review.condition)
            index.firsts.append(len(index.starts))
        index.words, index.unknown = _packed(words), _packed(unknown)
        return index

    def review_of(self, clause: int) -> int:
        return bisect_right(self.firsts, clause) - 1

    def clauses_of(self, review: int) -> range:
        return range(self.firsts[review], self.firsts[review + 1])

    def holding(self, word: str) -> set[int]:
        packed = _words(self.words.get(word[0], NOTHING)).get(word)
        return set(_places(packed)) if packed else set()

    def odd_words(self, initials: Iterable[str]) -> dict[str, list[int]]:
        groups = (_words(self.unknown.get(initial, NOTHING)) for initial in initials)
        return {word: _places(packed) for group in groups for word, packed in group.items()}


def _packed(places: dict[str, list[int]]) -> dict[str, msgspec.Raw]:
    groups: defaultdict[str, dict[str, list[int]]] = defaultdict(dict)
    for word, each in places.items():
        groups[word[:1]][word] = each
    return {initial: msgspec.Raw(msgspec.msgpack.encode(group)) for initial, group in groups.items()}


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
        unknown, misspelt, found = (
            index.odd_words(self._initials),
            defaultdict[str, list[int]](list),
            set[int](),
        )
        for odd, places in unknown.items():
            for word in self._near(odd):
                misspelt[word] += places
        for when, term in self._terms:
            places_of_all = set.intersection(*(index.holding(word).union(misspelt[word]) for word in term))
            # A term's first word also becomes one that misspellings are corrected to.
            places_of_all.update(misspelt[term[0]], unknown.get(term[0], ()))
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
