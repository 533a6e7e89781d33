"""Lexicons arranged for quick look-up."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import product

import msgspec
from msgspec.structs import replace

from scoring.rules.lexicon import Group
from scoring.rules.phrase import PLAIN, Phrase
from scoring.rules.spelling import Speller

ANY = "_"
NUMBER = "#"
PARTS_OF_SPEECH = {"V": "v", "M": "v", "N": "n", "J": "a", "R": "r"}  # by a Penn tag's first letter


class Entry(msgspec.Struct, frozen=True, gc=False):
    """What a lexicon says of a term."""

    phrase: Phrase = PLAIN
    term: str = ""
    source: str = ""
    final: bool = False  # a domain lexicon gave the prior, so the concept tagger may not change it


NO_ENTRY = Entry()


class Word(msgspec.Struct, frozen=True, gc=False):
    """What the vocabulary knows of one word of a review."""

    entry: Entry
    keys: tuple[str, ...]  # what it matches in a term of several words
    followers: frozenset[str]  # the second words of the terms that it begins


class Branch(dict[str, "Branch"]):
    """A trie of terms, one word a level."""

    entry: Entry | None = None

    def __missing__(self, word: str) -> "Branch":
        return self.setdefault(word, Branch())


class Vocabulary:
    def __init__(
        self, general_name: str, general: Mapping[str, float], groups: Iterable[tuple[str, Group]]
    ) -> None:
        self.general_name, self.general = general_name, general
        self.terms = Branch()
        for source, group in groups:
            for term in group.split():
                for words in _expand(term):
                    self._add(words, source, group)
        self.look_up = lru_cache(maxsize=1 << 16)(self._look_up)

    def _add(self, words: Sequence[str], source: str, group: Group) -> None:
        branch = self.terms
        for word in words:
            branch = branch[word]
        old = NO_ENTRY if group.replaces or branch.entry is None else branch.entry
        phrase = old.phrase.adding(*group.classes)
        if group.prior is None:
            branch.entry = Entry(phrase, " ".join(words), old.source or source, old.final)
        else:
            branch.entry = Entry(phrase.scoring(group.prior), " ".join(words), source, final=True)

    def entry(self, *words: str) -> Entry | None:
        branch = self.terms
        for word in words:
            if word not in branch:
                return None
            branch = branch[word]
        return branch.entry

    def _look_up(self, word: str, lemma: str, tag: str) -> Word:
        entry = self._best_entry(word, lemma, tag)
        classes = [f"@{name}" for name in sorted(entry.phrase.classes)]
        keys = tuple(dict.fromkeys([word, lemma, *classes, *([NUMBER] if tag == "CD" else [])]))
        followers = frozenset().union(*(self.terms.get(key, ()) for key in keys))
        if tag.startswith("V"):
            entry = replace(entry, phrase=entry.phrase.adding("verb"))
        return Word(entry, (*keys, ANY) if word.isalnum() else keys, followers)

    def _best_entry(self, word: str, lemma: str, tag: str) -> Entry:
        """The most particular domain entry, or else the general lexicon's prior."""
        part = PARTS_OF_SPEECH.get(tag[:1])
        for key in (word, lemma):
            particular, entry = self.entry(f"{key}/{part}"), self.entry(key)
            if particular and entry:
                chosen = particular if particular.final else entry
                return replace(chosen, phrase=chosen.phrase.adding(*particular.phrase.classes, *entry.phrase.classes))
            if found := particular or entry:
                return found
        for key in (word, lemma):
            if key in self.general:
                return Entry(Phrase(self.general[key]), key, self.general_name)
        return NO_ENTRY

    @cached_property
    def speller(self) -> Speller:
        return Speller(key.partition("/")[0] for key in self.terms)


def _expand(term: str) -> Iterator[list[str]]:
    """Every sequence of words that a term's alternatives and optional words allow."""
    choices = [[*slot.rstrip("?").split("|"), *([""] if slot.endswith("?") else [])] for slot in term.split()]
    for words in product(*choices):
        yield [word for word in words if word]
