"""Second-order co-occurrence PMI (Islam & Inkpen 2006): terms are related if they keep the same company."""

from functools import lru_cache
from math import log, log2, sqrt

import numpy as np
from numpy.typing import NDArray

from scoring.induction.occurrences import Ints, Occurrences

# PMI overrates what is rare, so only the commonest words count as company, and a single meeting does not.
COMPANY, FEWEST_MEETINGS = 1000, 2
DELTA = 6.5  # the larger, the fewer neighbours count


class Relatedness:
    """A term's company is the words of its clauses."""

    def __init__(self, found: Occurrences) -> None:
        self._found = found
        words = np.flatnonzero(found.in_lemmas & np.array([" " not in term for term in found.terms], bool))
        self._words = words[np.argsort(-found.reviews_with[words], kind="stable")[:COMPANY]]
        self._words_of = found.in_clauses[self._words].T.tocsr()
        self._shares = self._words_of.getnnz(axis=0) / max(len(found.clauses), 1)
        self._company = lru_cache(maxsize=256)(self._find_company)

    def between(self, first: int, second: int) -> float:
        """From 0 to 1, which is how related a term is to itself."""
        itself = sqrt(self._sum(first, first) * self._sum(second, second))
        return min((self._sum(first, second) + self._sum(second, first)) / 2 / itself, 1) if itself else 0.0

    def _sum(self, term: int, other: int) -> float:
        """The mean positive PMI of `other` with the closest neighbours of `term`."""
        (_, neighbours), (information, _) = self._company(term), self._company(other)
        return float(information[neighbours].mean())

    def _find_company(self, term: int) -> tuple[NDArray[np.float64], Ints]:
        """Each word's positive PMI with the term, and the β words for which it is highest."""
        clauses = self._found.clauses_with(term)
        together = self._words_of[clauses].getnnz(axis=0) * (self._words != term)
        together[together < FEWEST_MEETINGS] = 0
        information = np.log2(np.maximum(together / len(clauses) / self._shares, 1))
        beta = round(log(len(clauses)) ** 2 * log2(len(self._words) + 1) / DELTA)
        return information, np.argsort(-information, kind="stable")[: max(beta, 1)]
