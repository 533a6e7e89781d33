"""Guessing which lexicon word a misspelling was meant to be."""

import re
from collections import defaultdict
from collections.abc import Iterable
from difflib import get_close_matches
from functools import lru_cache

LENGTHS = range(5, 25)  # shorter words have too many neighbours
SILENT = re.compile(r"(?<=.)[aeiouyh]|(.)(?=\1)")


class Speller:
    """With a `parent`, it knows that speller's words too."""

    def __init__(self, words: Iterable[str], parent: "Speller | None" = None) -> None:
        self.words, self.parent = frozenset(words), parent
        self.index: defaultdict[str, list[str]] = defaultdict(list)
        for word in self.words:
            if len(word) in LENGTHS:
                for key in _keys(word):
                    self.index[key].append(word)
        self.correct = lru_cache(maxsize=1 << 14)(self._correct)

    def near(self, word: str) -> set[str]:
        """Of its own words, those that this one might be meant for."""
        shared = self.index.keys() & _keys(word) if self.index and len(word) in LENGTHS else ()
        return {other for key in shared for other in self.index[key] if other[0] == word[0]}

    def knows(self, word: str) -> bool:
        return word in self.words or bool(self.parent and self.parent.knows(word))

    def _correct(self, word: str) -> str | None:
        if self.knows(word):
            return None
        near, inherited = self.near(word), self.parent.correct(word) if self.parent else None
        if not near:
            return inherited
        return next(iter(get_close_matches(word, near | {inherited or ""}, n=1, cutoff=0.82)), None)


def _keys(word: str) -> set[str]:
    """Two words share a key if they are one slip apart, or differ in vowels and doubled letters only."""
    return {word, SILENT.sub("", word).upper(), *(word[:i] + word[i + 1 :] for i in range(1, len(word)))}
