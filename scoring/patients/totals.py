"""Sums over reviews, and the shares and intervals that come of them.

A review's clauses go together, so a share of clauses is less certain than their number suggests. The sums
give its variance between reviews, and so the number of independent clauses that it is worth.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from math import sqrt
from typing import NamedTuple

from scoring.patients.topics import EVERYTHING, Said

Z = 1.96


class Sums(NamedTuple):
    """Of a review's number of clauses on a topic."""

    reviews: int = 0  # where it is not zero
    clauses: int = 0
    squares: int = 0
    products: int = 0  # with its number of clauses on the topic that this is a share of


class Share(NamedTuple):
    number: int
    out_of: int
    low: float
    high: float

    @property
    def value(self) -> float:
        return self.number / self.out_of


class Totals(dict[str, Sums]):
    """By topic."""

    def __missing__(self, topic: str) -> Sums:
        return Sums()

    @classmethod
    def joined(cls, parts: Iterable[Mapping[str, Sequence[int]]]) -> "Totals":
        totals = cls()
        for part in parts:
            for topic, sums in part.items():
                totals._add(topic, *sums)
        return totals

    def add_review(self, clauses: Iterable[Said]) -> None:
        counts, wholes = Counter[str](), {}
        for clause in clauses:
            topics = clause.topics()
            counts.update(topics.keys())
            wholes.update(topics)
        for topic, count in counts.items():
            self._add(topic, 1, count, count * count, count * counts[wholes[topic]])

    def _add(self, topic: str, reviews: int, clauses: int, squares: int, products: int) -> None:
        old = self[topic]
        self[topic] = Sums(
            old.reviews + reviews, old.clauses + clauses, old.squares + squares, old.products + products
        )

    @property
    def reviews(self) -> int:
        return self[EVERYTHING].reviews

    def of_reviews(self, topic: str) -> Share | None:
        return _wilson(self[topic].reviews, self.reviews, self.reviews) if self.reviews else None

    def of_clauses(self, topic: str, whole_topic: str) -> Share | None:
        part, whole = self[topic], self[whole_topic]
        if not whole.clauses:
            return None
        share = part.clauses / whole.clauses
        spread = part.squares - 2 * share * part.products + share**2 * whole.squares
        if spread < 1e-9:  # no review differs from another, so assume that a review's clauses are as one
            return _wilson(part.clauses, whole.clauses, whole.clauses**2 / whole.squares)
        variance = whole.reviews / (whole.reviews - 1) * spread / whole.clauses**2
        return _wilson(part.clauses, whole.clauses, min(share * (1 - share) / variance, whole.clauses))


def _wilson(number: int, out_of: int, worth: float) -> Share:
    share, pull = number / out_of, Z * Z / worth
    middle = (share + pull / 2) / (1 + pull)
    reach = Z * sqrt(share * (1 - share) / worth + pull / worth / 4) / (1 + pull)
    return Share(number, out_of, max(min(middle - reach, share), 0), min(max(middle + reach, share), 1))
