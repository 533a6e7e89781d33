"""Guessing which lexicon word a misspelling was meant to be."""

import re
from collections import defaultdict
from collections.abc import Iterable
from difflib import get_close_matches
from functools import lru_cache

LENGTHS = range(5, 25)  # shorter words have too many neighbours
SILENT = re.compile(r"(?<=.)[aeiouyh]|(.)(?=\1)")


class Speller:
    def __init__(self, words: Iterable[str]) -> None:
        self.words = frozenset(words)
        self.index: defaultdict[str, list[str]] = defaultdict(list)
        for word in self.words:
            if len(word) in LENGTHS:
                for key in _keys(word):
                    self.index[key].append(word)
        self.correct = lru_cache(maxsize=1 << 14)(self._correct)

    def _correct(self, word: str) -> str | None:
        if len(word) not in LENGTHS or word in self.words:
            return None
        shared = self.index.keys() & _keys(word)
        near = {other for key in shared for other in self.index[key] if other[0] == word[0]}
        return next(iter(get_close_matches(word, near, n=1, cutoff=0.82)), None) if near else None


def _keys(word: str) -> set[str]:
    """Two words share a key if they are one slip apart, or differ in vowels and doubled letters only."""
    return {word, SILENT.sub("", word).upper(), *(word[:i] + word[i + 1 :] for i in range(1, len(word)))}
