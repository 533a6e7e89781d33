"""Settling ambiguous concepts by Naive Bayes on their context (the paper's 2.2.2 and 2.3.2)."""

import math
import statistics
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import NamedTuple

from scoring.indirect.effects import Concept
from scoring.indirect.factnet import Drug
from scoring.indirect.opinions import Opinion, Place, clearest

TEXT, DRUG, CONDITION, CLASS, CATEGORY = "word", "drug", "condition", "drug class", "disease category"
METADATA, SEMANTICS = (DRUG, CONDITION), (CLASS, CATEGORY)
EVERY_KIND = (TEXT, *METADATA, *SEMANTICS)
GOLD_WEIGHT = 5  # distantly labelled clauses that one gold clause is worth
SMOOTHING = 3.0  # clauses
CLEAR = 0.75
FEWEST_REVIEWS = 3  # in a situation
EXAMPLES = 3  # of each sign

Clue = tuple[str, str]  # its kind and value


class Case(NamedTuple):
    """An ambiguous concept in one clause."""

    opinion: Opinion
    concept: Concept
    clues: dict[Clue, float]
    sign: int  # the concept's, so "no weight gain" in a positive clause is negative
    weight: float


def clues(opinion: Opinion, drug: Drug) -> dict[Clue, float]:
    """Naive Bayes takes clues to be independent. A clause's words are not, nor a drug's dozen classes."""
    words = dict.fromkeys(opinion.content)
    found = {(TEXT, word): len(words) ** -0.5 for word in words}
    conditions = [part for each in opinion.condition.split(",") if (part := each.strip())]
    for kind, values in (
        (DRUG, [drug.generic] if drug.generic else []),
        (CONDITION, conditions),
        (CLASS, drug.classes),
        (CATEGORY, opinion.categories),
    ):
        found |= {(kind, value): 1 / len(values) for value in values}
    return found


def cases(
    labelled: Iterable[tuple[Opinion, int]],
    concepts: Collection[Concept],
    drugs: Mapping[str, Drug],
    weight: float = 1,
) -> Iterator[Case]:
    for opinion, sign in labelled:
        for effect in opinion.effects:
            if effect.concept in concepts:
                yield Case(
                    opinion, effect.concept, clues(opinion, drugs[opinion.drug]), effect.shifted(sign), weight
                )


class Situation(NamedTuple):
    """A condition (or a drug, where reviews name none), and what a concept means there."""

    name: str
    positive: int  # labelled clauses
    negative: int
    probability: float  # that it is positive, by everything but the clauses' words
    places: tuple[tuple[Place, int], ...]  # some of those clauses, with their signs

    @property
    def sign(self) -> int:
        """0 unless Naive Bayes and the situation's own clauses clearly agree."""
        clauses = self.positive + self.negative
        shares = (self.probability, self.positive / clauses)
        return (min(shares) >= CLEAR) - (max(shares) <= 1 - CLEAR)


class Contexts:
    """For each concept, two vectors of clues: from its positive and from its negative clauses."""

    def __init__(self, seen: Iterable[Case]) -> None:
        self._clauses: dict[tuple[Concept, int], float] = defaultdict(float)
        self._vectors: dict[tuple[Concept, int], dict[Clue, float]] = defaultdict(lambda: defaultdict(float))
        for case in seen:
            self._clauses[case.concept, case.sign] += case.weight
            vector = self._vectors[case.concept, case.sign]
            for clue, amount in case.clues.items():
                vector[clue] += amount * case.weight

    def log_odds(
        self, concept: Concept, found: Mapping[Clue, float], kinds: Collection[str] = EVERY_KIND
    ) -> float:
        """That the concept is positive. A clue never seen with it says nothing."""
        good, bad = self._vectors[concept, 1], self._vectors[concept, -1]
        goods, bads = self._clauses[concept, 1] + SMOOTHING, self._clauses[concept, -1] + SMOOTHING
        odds = math.log(goods / bads)
        # Smoothing in proportion to each side's size keeps a rare clue from favouring the rarer side.
        share = goods / (goods + bads)
        for clue, amount in found.items():
            if clue[0] in kinds:
                if_good = (good.get(clue, 0) + 2 * SMOOTHING * share) / goods
                if_bad = (bad.get(clue, 0) + 2 * SMOOTHING * (1 - share)) / bads
                odds += amount * math.log(if_good / if_bad)
        return odds

    def situations(self, seen: Iterable[Case]) -> dict[Concept, list[Situation]]:
        """The commonest first."""
        grouped: dict[tuple[Concept, str], dict[Place, Case]] = defaultdict(dict)
        for case in seen:
            grouped[case.concept, case.opinion.situation][case.opinion.place] = case
        found = defaultdict(list)
        for (concept, name), by_place in sorted(grouped.items(), key=lambda item: (-len(item[1]), item[0])):
            if name and len({review for review, _, _ in by_place}) >= FEWEST_REVIEWS:
                some = by_place.values()
                odds = statistics.fmean(
                    self.log_odds(concept, case.clues, METADATA + SEMANTICS) for case in some
                )
                good, bad = (clearest(case.opinion for case in some if case.sign == sign) for sign in (1, -1))
                places = (*((each, 1) for each in good[:EXAMPLES]), *((each, -1) for each in bad[:EXAMPLES]))
                found[concept].append(Situation(name, len(good), len(bad), 1 / (1 + math.exp(-odds)), places))
        return found
