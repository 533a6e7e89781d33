"""Lexicons arranged for quick look-up."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import product

import msgspec

from scoring.rules.lexicon import Group
from scoring.rules.memo import Memo
from scoring.rules.phrase import CUES, PLAIN, Phrase, canonical
from scoring.rules.spelling import Speller

ANY = "_"
NUMBER = "#"
OPTIONAL = re.compile(r"(?<=\S)\?(?!\S)")
PARTS_OF_SPEECH = {"V": "v", "N": "n", "J": "a", "R": "r"}  # by a Penn tag's first letter


class Entry(msgspec.Struct, frozen=True, gc=False):
    """What the lexicons say of a word or a term."""

    phrase: Phrase = PLAIN
    classes: frozenset[str] = frozenset()  # the phrase's, and any cues
    term: str = ""
    source: str = ""
    final: bool = False  # a domain lexicon gave the prior, so the concept tagger may not change it
    keys: tuple[str, ...] = ()  # all that the word can match in a longer term
    branches: tuple["Branch", ...] = ()  # the terms that this word may begin
    followers: frozenset[str] = frozenset()  # their second words


NO_ENTRY = Entry()


class Branch(dict[str, "Branch"]):
    """A trie of terms, one word a level."""

    __slots__ = ("entry",)

    def __init__(self) -> None:
        self.entry: Entry | None = None


EMPTY = Branch()


class Vocabulary:
    def __init__(
        self, general_name: str, general: Mapping[str, float], groups: Iterable[tuple[str, Group]]
    ) -> None:
        self._general_name, self._general = general_name, general
        self._terms = Branch()
        self._parts: set[str] = set()  # the words of the terms that have several
        for source, group in groups:
            for term in group.split():
                for words in _expand(term):
                    self._add(words, source, group)
        self._known = {*general, *self._parts, *(key.partition("/")[0] for key in self._terms)}
        self._described = Memo(self._describe)
        self._openings = Memo(self._opening)
        self.words = Memo(self._look_up)  # by word, lemma and tag

    def entry(self, *words: str) -> Entry | None:
        branch = self._terms
        for word in words:
            if word not in branch:
                return None
            branch = branch[word]
        return branch.entry

    @cached_property
    def speller(self) -> Speller:
        return Speller(key.partition("/")[0] for key in self._terms)

    def _add(self, words: Sequence[str], source: str, group: Group) -> None:
        branch = self._terms
        for word in words:
            if word not in branch:
                branch[word] = Branch()
            branch = branch[word]
        if len(words) > 1:
            self._parts.update(words)
        elif group.replaces:
            for kind in PARTS_OF_SPEECH.values():
                self._terms.pop(f"{words[0]}/{kind}", None)
        old = NO_ENTRY if group.replaces or branch.entry is None else branch.entry
        if group.prior is None:
            prior, source, final = old.phrase.value, old.source if old.final else source, old.final
        else:
            prior, final = group.prior, True
        branch.entry = _entry(prior, old.classes | group.classes, " ".join(words), source, final)

    def _look_up(self, word: str, lemma: str, tag: str) -> Entry:
        """Words that no lexicon has share one entry for each part of speech."""
        known, kind = self._known, NUMBER if tag == "CD" else PARTS_OF_SPEECH.get(tag[:1], "")
        return self._described[
            word if word in known else "", lemma if lemma in known else "", kind, word[-1].isalnum()
        ]

    def _describe(self, word: str, lemma: str, kind: str, fills_gaps: bool) -> Entry:
        entry = self._best_entry(word, lemma, kind)
        candidates = [word, lemma, NUMBER * (kind == NUMBER), ANY * fills_gaps]
        candidates += [f"@{name}" for name in entry.classes]
        keys, branches, followers = self._openings[frozenset(self._parts.intersection(candidates))]
        phrase = canonical(entry.phrase.adding("adjective")) if kind == "a" else entry.phrase
        return Entry(phrase, entry.classes, entry.term, entry.source, entry.final, keys, branches, followers)

    def _opening(self, keys: frozenset[str]) -> tuple[tuple[str, ...], tuple[Branch, ...], frozenset[str]]:
        """A word's keys, branches and followers. Words with the same keys share them."""
        branches = tuple(self._terms[key] for key in keys if self._terms.get(key))
        return tuple(keys), branches, frozenset[str]().union(*branches)

    def _best_entry(self, word: str, lemma: str, kind: str) -> Entry:
        """The spelling comes before the lemma, and any domain lexicon before the general one."""
        for key in (word, lemma):
            particular, broad = (
                self._terms.get(f"{key}/{kind}", EMPTY).entry,
                self._terms.get(key, EMPTY).entry,
            )
            if particular and broad:
                chosen = particular if particular.final else broad
                return _entry(
                    chosen.phrase.value,
                    particular.classes | broad.classes,
                    chosen.term,
                    chosen.source,
                    chosen.final,
                )
            if entry := particular or broad:
                return entry
        for key in (word, lemma):
            if key in self._general:
                return _entry(self._general[key], frozenset(), key, self._general_name, final=False)
        return NO_ENTRY


def longest_term(entries: Sequence[Entry], start: int, stop: int) -> Entry | None:
    """The longest term of several words that begins at `start` and ends before `stop`."""
    branches: Sequence[Branch] = entries[start].branches
    longest, end = None, start
    for word in range(start + 1, stop):
        further = []
        for key in entries[word].keys:
            for branch in branches:
                if key in branch:
                    longer = branch[key]
                    if (term := longer.entry) and (
                        longest is None or word > end or _vagueness(term.term) < _vagueness(longest.term)
                    ):
                        longest, end = term, word
                    if longer:
                        further.append(longer)
        if not further:
            break
        branches = further
    return longest


@lru_cache(maxsize=1 << 14)
def own_words(term: str) -> tuple[int, ...]:
    """Their places in the term. A word that only fills a gap is not one, and keeps its prior."""
    return tuple(place for place, word in enumerate(term.split()) if word != ANY)


def _entry(prior: float, classes: frozenset[str], term: str, source: str, final: bool) -> Entry:
    return Entry(canonical(Phrase(prior, classes - CUES)), _shared(classes), term, source, final)


@lru_cache(maxsize=1 << 14)
def _shared(names: frozenset[str]) -> frozenset[str]:
    """One object for equal sets, which a dictionary then finds by identity."""
    return names


@lru_cache(maxsize=1 << 14)
def _vagueness(term: str) -> tuple[int, str]:
    """Of two terms of one length, the one with fewer wildcards wins."""
    return sum(word[0] in f"@{ANY}{NUMBER}" for word in term.split()), term


def _expand(term: str) -> Iterator[list[str]]:
    """Every sequence of words that a term's alternatives and optional words allow."""
    choices = [slot.split("|") for slot in OPTIONAL.sub("|", term).split()]
    return filter(None, ([word for word in words if word] for words in product(*choices)))
