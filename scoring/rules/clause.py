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

    place: int  # among the clauses of its review

    __slots__ = (
        *("tree", "extent", "vocabulary", "place"),
        *("words", "lemmas", "tags", "depths", "heads", "relations", "known", "entries", "phrases"),
    )

    def __init__(self, tree: Tree, extent: range, vocabulary: Vocabulary) -> None:
        first, stop = extent.start, extent.stop
        self.tree, self.extent, self.vocabulary = tree, extent, vocabulary
        self.words = tree.words[first:stop]
        self.lemmas = tree.lemmas[first:stop]
        self.tags = tree.tags[first:stop]
        self.depths = [*tree.depths[first:stop], -1]
        self.heads = [head - first if first <= head < stop else ROOT for head in tree.heads[first:stop]]
        self.relations = list(tree.relations[first:stop])
        for word in self.children(ROOT):
            self.relations[word] = "root"
        self.known = list(map(vocabulary.look_up, self.words, self.lemmas, self.tags))
        self.entries = [word.entry for word in self.known]
        self.phrases = [entry.phrase for entry in self.entries]
        self.phrases.append(PLAIN)

    @property
    def value(self) -> float:
        return self.phrases[ROOT].value

    def classes(self) -> set[str]:
        """Every class that the lexicon gives any of the words."""
        return set().union(*[entry.phrase.classes for entry in self.entries])

    def subject(self, word: int) -> int | None:
        """Its own or a shared one, which lies outside the clause if negative."""
        subject = self.tree.subjects[self.extent.start + word]
        return None if subject == ROOT else subject - self.extent.start

    def has_own_subject(self, word: int) -> bool:
        subject = self.subject(word)
        return subject is not None and 0 <= subject < len(self.heads) and self.heads[subject] == word

    def define(self, word: int, entry: Entry) -> None:
        self.entries[word], self.phrases[word] = entry, entry.phrase

    def merge(self, words: Sequence[int], entry: Entry) -> int:
        """Make several words one term, held by the highest of them, which is returned."""
        top = min(reversed(words), key=self.depths.__getitem__)
        for word in words:
            self.define(word, NO_ENTRY)
            if word != top:
                for child in self.children(word):
                    self.heads[child] = top
                self.heads[word], self.relations[word] = top, MERGED
        self.define(top, entry)
        return top

    def children(self, word: int) -> list[int]:
        heads, found, child = self.heads, [], -1
        for _ in range(heads.count(word)):
            child = heads.index(word, child + 1)
            found.append(child)
        return found
