"""Where each term of one to three words occurs in a corpus."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property
from itertools import count

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from annotation.clauses import Span
from scoring.language.tree import Concept, Tree
from scoring.learners.papers.words import NEGATIONS
from scoring.parsed import Parsed
from scoring.rules.notation import NUMBER, is_wildcard
from scoring.rules.vocabulary import Vocabulary

Ints = NDArray[np.int64]

LONGEST = 3  # words
LONGEST_WORD = 40  # letters
FEWEST_REVIEWS = 3  # what fewer people wrote is no evidence, and may identify them
NEGATION_REACH = 3  # words
DISORDER = "@disorder"
SAMPLE = 50  # occurrences, to see how a term is usually written


def lemmas_of(tree: Tree, words: range) -> list[str]:
    """With "#" for a number. What is neither a word nor a number is empty, and no term crosses it."""
    return [
        NUMBER if tag == "CD" else _plain(lemma)
        for lemma, tag in zip(
            tree.lemmas[words.start : words.stop], tree.tags[words.start : words.stop], strict=True
        )
    ]


def _plain(word: str) -> str:
    return word if word.isalpha() and len(word) <= LONGEST_WORD else ""


class Occurrences:
    """The corpus is one row of words, with a blank after each clause. A place is an index into it.

    A term is spelt in lemmas (`in_lemmas`), as it was written, or in lemmas with any disorder as a wildcard.
    Terms and clauses go by their indexes in `terms` and `clauses`.
    """

    def __init__(self, reviews: Sequence[Parsed], vocabulary: Vocabulary) -> None:
        self.reviews = reviews
        self.clauses: list[tuple[Parsed, Span]] = [(each, span) for each in reviews for span in each.spans]
        self.review_of = np.repeat(np.arange(len(reviews)), [len(each.clauses) for each in reviews])
        self._extents = [review.tree.within(*span) for review, span in self.clauses]
        lengths = np.array([len(extent) + 1 for extent in self._extents], np.int64)
        self.clause_at = np.repeat(np.arange(len(lengths)), lengths)
        self._first_place = np.cumsum(lengths) - lengths

        ids: dict[str, int] = defaultdict(count(1).__next__, {"": 0})
        spellings = [np.fromiter(map(ids.__getitem__, each), np.int64) for each in self._spell(vocabulary)]
        self._index(spellings, list(ids))
        self.negated = self._after(np.isin(spellings[0], [ids[word] for word in NEGATIONS]))

    def places(self, term: int) -> Ints:
        places: Ints = self.matrix.indices[self.matrix.indptr[term] : self.matrix.indptr[term + 1]]
        return places

    def clauses_with(self, term: int) -> Ints:
        return np.unique(self.clause_at[self.places(term)])

    def counted_in(self, units: Ints, size: int) -> sparse.csr_matrix:
        """How often each term occurs in each unit, given each place's unit. Those of −1 are left out."""
        kept = np.flatnonzero(units >= 0)
        return self.matrix @ sparse.csr_matrix(
            (np.ones(len(kept), np.float32), (kept, units[kept])), (len(units), size)
        )

    @cached_property
    def in_clauses(self) -> sparse.csr_matrix:
        """1 where a term occurs in a clause."""
        return self.counted_in(self.clause_at, len(self.clauses)).sign()

    def word_at(self, place: int) -> tuple[Tree, int]:
        clause = self.clause_at[place]
        return self.clauses[clause][0].tree, self._extents[clause].start + int(
            place - self._first_place[clause]
        )

    def usual(self, term: int) -> tuple[Tree, range]:
        """An occurrence in the term's commonest wording."""
        size = self.terms[term].count(" ") + 1
        found = [
            (tree, range(word, word + size)) for tree, word in map(self.word_at, self.places(term)[:SAMPLE])
        ]
        wordings = [tree.words[words.start : words.stop] for tree, words in found]
        return found[wordings.index(Counter(wordings).most_common(1)[0][0])]

    @cached_property
    def concepts(self) -> dict[str, Concept]:
        """The terms whose usual wording is a medical one: “drugged” does not make “drug” a disorder."""
        tagged: defaultdict[str, dict[tuple[str, ...], Concept]] = defaultdict(dict)
        for tree in (review.tree for review in self.reviews):
            for concept in tree.concepts:
                words = tree.within(concept.start, concept.end)
                tagged[" ".join(lemmas_of(tree, words))][tree.words[words.start : words.stop]] = concept
        usual = {term: self.usual(index) for index, term in enumerate(self.terms) if term in tagged}
        wordings = {term: tree.words[words.start : words.stop] for term, (tree, words) in usual.items()}
        return {term: tagged[term][wording] for term, wording in wordings.items() if wording in tagged[term]}

    def _spell(self, vocabulary: Vocabulary) -> tuple[list[str], ...]:
        lemmas: list[str] = []
        written: list[str] = []
        general: list[str] = []
        entries = vocabulary.words
        for (review, _), extent in zip(self.clauses, self._extents, strict=True):
            tree = review.tree
            for index, lemma in zip(extent, lemmas_of(tree, extent), strict=True):
                word = tree.words[index]
                lemmas.append(lemma)
                written.append(lemma if lemma in ("", NUMBER, word) else _plain(word))
                general.append(
                    DISORDER if "disorder" in entries[word, lemma, tree.tags[index]].classes else lemma
                )
            for spelling in (lemmas, written, general):
                spelling.append("")
        return lemmas, written, general

    def _index(self, spellings: list[Ints], words: list[str]) -> None:
        """A term's code is a number whose digits, in base `len(words)`, are its words' ids."""
        base, codes, places, in_lemmas = len(words), [], [], []
        for size in range(1, LONGEST + 1):
            first, *others = (_codes(spelling, size, base) for spelling in spellings)
            in_lemmas.append(first)
            for each, new in [(first, first), *((other, (other != first) & (other > 0)) for other in others)]:
                places.append(np.flatnonzero(new))
                codes.append(each[places[-1]])
        distinct, rows = np.unique(np.concatenate(codes), return_inverse=True)
        shape = len(distinct), len(self.clause_at)
        self.matrix = sparse.csr_matrix(
            (np.ones(len(rows), np.float32), (rows, np.concatenate(places))), shape
        )
        reviews = self.counted_in(self.review_of[self.clause_at], len(self.reviews)).getnnz(axis=1)
        spelt = {
            row: [words[digit] for power in range(LONGEST) if (digit := distinct[row] // base**power % base)]
            for row in np.flatnonzero(reviews >= FEWEST_REVIEWS).tolist()
        }
        kept = [row for row, term in spelt.items() if not all(map(is_wildcard, term))]
        self.terms = [" ".join(spelt[row]) for row in kept]
        self.matrix, self.reviews_with = self.matrix[kept], reviews[kept]
        self.in_lemmas = np.isin(distinct[kept], np.concatenate(in_lemmas))

    def _after(self, marked: NDArray[np.bool_]) -> NDArray[np.bool_]:
        """The places just after these, in the same clause."""
        after = np.zeros_like(marked)
        for step in range(1, NEGATION_REACH + 1):
            after[step:] |= marked[:-step] & (self.clause_at[step:] == self.clause_at[:-step])
        return after


def _codes(ids: Ints, size: int, base: int) -> Ints:
    """Of the term of this size at each place, or 0."""
    digits = np.stack([np.roll(ids, -step) for step in range(size)])
    codes: Ints = base ** np.arange(size) @ digits * digits.all(axis=0)
    return codes
