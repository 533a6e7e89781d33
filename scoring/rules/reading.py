"""Clauses while they are scored: a private copy of their part of the tree, which rules may change."""

from collections.abc import Sequence

import msgspec

from scoring.language.tree import ROOT, Tree
from scoring.rules.phrase import PLAIN, Phrase
from scoring.rules.vocabulary import NO_ENTRY, Entry, Vocabulary

# Relations that only rules give.
IGNORED = "ignored"  # the dependent counts for nothing
MERGED = "mwe"  # the word is part of its head's term


class Context(msgspec.Struct, frozen=True, gc=False):
    """What a review's clauses share."""

    vocabulary: Vocabulary
    drug: str = ""
    condition: str = ""
    # Rules note here the first word of each clause whose score may hang on earlier clauses. Previews score
    # a changed clause alone, and then these.
    leaning: set[int] = set()


class Reading:
    """Adjacent clauses, read together because that is quicker, with every link between them cut.

    Words count from the first clause's start, which is word `offset` of the tree.
    """

    def __init__(self, tree: Tree, extents: Sequence[range], context: Context) -> None:
        first, stop = extents[0].start, extents[-1].stop
        self.tree, self.offset, self.context, self.vocabulary = tree, first, context, context.vocabulary
        self.words, self.lemmas = tree.words[first:stop], tree.lemmas[first:stop]
        self.tags, self.depths = tree.tags[first:stop], tree.depths[first:stop]
        self.relations = relations = list(tree.relations[first:stop])
        self.heads = heads = list(tree.heads[first:stop])
        if first:  # seldom: a review's clauses are usually read all at once
            heads[:] = [head - first for head in heads]
            extents = [range(extent.start - first, extent.stop - first) for extent in extents]
        self.clauses = extents
        self.clause_of: list[range] = []
        self.roots: list[list[int]] = []  # of each clause; rules may hang some from others
        for clause in extents:
            start, end, roots = clause.start, clause.stop, []
            for word in clause:
                if heads[word] < start or heads[word] >= end:
                    heads[word], relations[word] = ROOT, "root"
                    roots.append(word)
            self.clause_of += [clause] * (end - start)
            self.roots.append(roots)
        spellings = zip(self.words, self.lemmas, self.tags, strict=True)
        self.entries = list(map(self.vocabulary.words.__getitem__, spellings))
        self.phrases = [entry.phrase for entry in self.entries]

    def before(self, word: int, reach: int) -> slice:
        """Up to `reach` words before this one in its clause."""
        start = self.clause_of[word].start
        return slice(word - reach if word - reach > start else start, word)

    def after(self, word: int, reach: int) -> range:
        stop = self.clause_of[word].stop
        return range(word + 1, word + 1 + reach if word + reach < stop else stop)

    def look_back(self, word: int) -> None:
        """A rule must say this before it reads anything from before the word's clause."""
        self.context.leaning.add(self.offset + self.clause_of[word].start)

    def children(self, word: int) -> list[int]:
        heads = self.heads
        return [child for child in self.clause_of[word] if heads[child] == word]

    def has_own_subject(self, word: int) -> bool:
        subject = self.tree.subjects[self.offset + word] - self.offset
        return subject in self.clause_of[word] and self.heads[subject] == word

    def define(self, word: int, entry: Entry) -> None:
        self.entries[word], self.phrases[word] = entry, entry.phrase

    def merge(self, words: Sequence[int], entry: Entry) -> int:
        """Make several words one term, held by the highest of them, which is returned."""
        heads, term, top = self.heads, set(words), highest(words, self.depths)
        for word in self.clause_of[top]:
            if heads[word] in term:
                heads[word] = top
        for word in words:
            if word != top:
                heads[word], self.relations[word] = top, MERGED
                self.entries[word], self.phrases[word] = NO_ENTRY, PLAIN
        self.define(top, entry)
        return top


def highest(words: Sequence[int], depths: Sequence[int]) -> int:
    """The head word of a term: the last of those nearest the root."""
    top = words[0]
    for word in words:
        if depths[word] <= depths[top]:
            top = word
    return top


class Clause(msgspec.Struct, frozen=True, gc=False):
    """One clause of a reading, once its tree is climbed."""

    reading: Reading
    extent: range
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
    def classes(self) -> frozenset[str]:
        """Of all its terms."""
        return frozenset[str]().union(*[entry.classes for entry in self.entries])

    @property
    def text(self) -> str:
        tree, offset = self.reading.tree, self.reading.offset
        return tree.text[tree.starts[offset + self.extent[0]] : tree.ends[offset + self.extent[-1]]]
