"""A term's class by count-based probability (equation 7), and its weight (equation 8 and its rivals)."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from annotation.scheme import POLARITIES
from scoring.induction.labels import NEGATIVE, POSITIVE, UNKNOWN, Labels
from scoring.induction.occurrences import FEWEST_REVIEWS, Ints, Occurrences

SURE = 0.75  # the probability must be above this, even allowing for chance
CAUTION = 1.645  # standard errors: a one-sided 95% bound


class Counts:
    """Of each term in labelled documents: gold clauses or rated reviews. Negated uses are left out."""

    def __init__(self, source: str, found: Occurrences, document_of: Ints, labels: Labels) -> None:
        """`document_of` has an item for each clause, and `labels` one for each document."""
        self.source = source
        documents = document_of[found.clause_at]
        counted = (labels[documents] != UNKNOWN) & ~found.negated
        times = found.counted_in(np.where(counted, documents, -1), len(labels))
        members = labels[:, None] == np.arange(len(POLARITIES))
        self.sizes = members.sum(axis=0)  # the documents of each class
        self.held = sparse.csr_matrix(times.sign()) @ members.astype(float)  # those that hold each term
        self.total = self.held.sum(axis=1)
        self._times = np.asarray(times.sum(axis=1)).ravel()

        # P(term | class) for each class, as shares of their sum: a large class does not win by its size.
        rates = self.held / np.maximum(self.sizes, 1)
        self.label = rates.argmax(axis=1)
        self.probability = rates.max(axis=1) / np.maximum(rates.sum(axis=1), np.finfo(float).tiny)
        comparable = min(self.sizes[NEGATIVE], self.sizes[POSITIVE]) >= FEWEST_REVIEWS
        self.decided = self._least_probability() > SURE if comparable else np.zeros(len(rates), bool)

    def _least_probability(self) -> NDArray[np.float64]:
        """Allowing for chance. Where most ratings are high, a few high ones in a row show nothing."""
        total, size = np.maximum(self.total, 1), self.sizes[self.label]
        share = _wilson_bound(self.held[np.arange(len(total)), self.label] / total, total)
        others = (self.sizes.sum() - size) / (np.count_nonzero(self.sizes) - 1)
        least: NDArray[np.float64] = share * others / (share * others + (1 - share) * size)
        return least

    def weights(self, term: int) -> dict[str, float]:
        """Signed, by each of `entries.WEIGHTINGS`."""
        held, sizes, total, label = self.held[term], self.sizes, self.total[term], self.label[term]
        tf, idf = self._times[term] / total, np.log10(sizes.sum() / total)
        rates = (held + 0.5) / (sizes + 0.5)
        tf_idf = ((label == POSITIVE) * 1 - (label == NEGATIVE)) * tf * idf
        weights = {
            "probability": tf_idf * self.probability[term],
            "plain": tf_idf,
            "delta": abs(np.sign(tf_idf)) * tf * np.log2(rates[POSITIVE] / rates[NEGATIVE]),
            "information": tf_idf * np.log2(held[label] / total * sizes.sum() / sizes[label]),
        }
        return {name: round(float(weight), 3) + 0.0 for name, weight in weights.items()}


def _wilson_bound(share: NDArray[np.float64], size: NDArray[np.float64]) -> NDArray[np.float64]:
    spread = CAUTION * np.sqrt(share * (1 - share) / size + (CAUTION / size / 2) ** 2)
    bound: NDArray[np.float64] = (share + CAUTION**2 / size / 2 - spread) / (1 + CAUTION**2 / size)
    return bound
