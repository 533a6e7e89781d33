"""A clause while it is scored: a private copy of its part of the tree, which rules may change."""

from collections.abc import Sequence

from scoring.language.tree import ROOT, Tree
from scoring.rules.phrase import PLAIN
from scoring.rules.vocabulary import NO_ENTRY, Entry, Vocabulary

# Relations that only rules give.
IGNORED = "ignored"  # the dependent counts for nothing
MERGED = "mwe"  # the word is part of its head's term


class Clause:
    """Words count from the clause's start. `phrases[ROOT]`, one past the last word, is the whole clause."""

    __slots__ = (
        "tree", "extent", "vocabulary", "previous", "words", "tags", "depths", "heads", "relations", "entries",
        "phrases", "classes", "whole",
    )  # fmt: skip

    def __init__(
        self, tree: Tree, extent: range, vocabulary: Vocabulary, previous: "Clause | None" = None
    ) -> None:
        first, stop = extent.start, extent.stop
        self.tree, self.extent, self.vocabulary, self.previous = tree, extent, vocabulary, previous
        self.words = tree.words[first:stop]
        self.tags = tree.tags[first:stop]
        self.depths = tree.depths[first:stop] + (-1,)  # noqa: RUF005
        self.heads = [head - first if first <= head < stop else ROOT for head in tree.heads[first:stop]]
        self.relations = list(tree.relations[first:stop])
        for word in self.children(ROOT):
            self.relations[word] = "root"
        spellings = zip(self.words, tree.lemmas[first:stop], self.tags)  # noqa: B905
        self.entries = list(map(vocabulary.words.__getitem__, spellings))
        self.phrases = [entry.phrase for entry in self.entries]
        self.phrases.append(PLAIN)
        self.classes: frozenset[str] = NO_ENTRY.classes  # of all its terms, once they are found
        self.whole = PLAIN  # once the tree is climbed

    def has_own_subject(self, word: int) -> bool:
        subject = self.tree.subjects[self.extent[word]]
        return subject in self.extent and self.heads[subject - self.extent.start] == word

    def children(self, word: int) -> list[int]:
        heads, found, child = self.heads, [], -1
        for _ in range(heads.count(word)):
            child = heads.index(word, child + 1)
            found.append(child)
        return found

    def highest(self, words: Sequence[int]) -> int:
        """The head word of a term."""
        return min(reversed(words), key=self.depths.__getitem__)

    def define(self, word: int, entry: Entry) -> None:
        self.entries[word], self.phrases[word] = entry, entry.phrase

    def merge(self, words: Sequence[int], entry: Entry) -> int:
        """Make several words one term, held by the highest of them, which is returned."""
        top = self.highest(words)
        for word in words:
            if word != top:
                for child in self.children(word):
                    self.heads[child] = top
                self.heads[word], self.relations[word] = top, MERGED
                self.define(word, NO_ENTRY)
        self.define(top, entry)
        return top
