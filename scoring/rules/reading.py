"""Clauses while they are scored: a private copy of their part of the tree, which rules may change."""

from collections.abc import Sequence

import msgspec

from scoring.language.tree import ROOT, Tree
from scoring.rules.phrase import Phrase
from scoring.rules.vocabulary import NO_ENTRY, Entry, Vocabulary

# Relations that only rules give.
IGNORED = "ignored"  # the dependent counts for nothing
MERGED = "mwe"  # the word is part of its head's term


class Reading:
    """Adjacent clauses, read together because that is quicker, with every link between them cut.

    Words count from the first clause's start, which is word `offset` of the tree.
    """

    def __init__(self, tree: Tree, extents: Sequence[range], vocabulary: Vocabulary) -> None:
        first, stop = extents[0].start, extents[-1].stop
        self.tree, self.offset, self.vocabulary = tree, first, vocabulary
        self.words, self.lemmas = tree.words[first:stop], tree.lemmas[first:stop]
        self.tags, self.depths = tree.tags[first:stop], tree.depths[first:stop]
        self.relations = list(tree.relations[first:stop])
        self.heads = [head - first for head in tree.heads[first:stop]]
        self.clause_of: list[range] = []
        self.roots: list[tuple[range, list[int]]] = []  # of each clause; rules may hang some from others
        for extent in extents:
            start, end = extent.start - first, extent.stop - first
            clause, heads = range(start, end), self.heads
            roots = [word for word in clause if not start <= heads[word] < end]
            for root in roots:
                heads[root], self.relations[root] = ROOT, "root"
            self.clause_of += [clause] * len(clause)
            self.roots.append((clause, roots))
        spellings = zip(self.words, self.lemmas, self.tags, strict=True)
        self.entries = list(map(vocabulary.words.__getitem__, spellings))
        self.phrases = [entry.phrase for entry in self.entries]

    def before(self, word: int, reach: int) -> slice:
        """Up to `reach` words before this one in its clause."""
        return slice(max(word - reach, self.clause_of[word].start), word)

    def after(self, word: int, reach: int) -> range:
        return range(word + 1, min(word + 1 + reach, self.clause_of[word].stop))

    def children(self, word: int) -> list[int]:
        heads, clause = self.heads, self.clause_of[word]
        found, child = [], clause.start - 1
        for _ in range(heads[clause.start : clause.stop].count(word)):
            child = heads.index(word, child + 1)
            found.append(child)
        return found

    def has_own_subject(self, word: int) -> bool:
        subject = self.tree.subjects[self.offset + word] - self.offset
        return subject in self.clause_of[word] and self.heads[subject] == word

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


class Clause(msgspec.Struct, frozen=True):
    """One clause of a reading, once its tree is climbed."""

    reading: Reading
    extent: range
    classes: frozenset[str]  # of all its terms
    whole: Phrase
    previous: float  # the score of the clause before it, or 0

    @property
    def words(self) -> tuple[str, ...]:
        return self.reading.words[self.extent.start : self.extent.stop]

    @property
    def tags(self) -> tuple[str, ...]:
        return self.reading.tags[self.extent.start : self.extent.stop]

    @property
    def entries(self) -> list[Entry]:
        return self.reading.entries[self.extent.start : self.extent.stop]

    @property
    def text(self) -> str:
        tree, offset = self.reading.tree, self.reading.offset
        return tree.text[tree.starts[offset + self.extent[0]] : tree.ends[offset + self.extent[-1]]]
