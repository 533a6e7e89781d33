"""The vote-switch classifier: a lexicon's terms vote, and a negation switches the result."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from msgspec.structs import replace

from annotation.scheme import POLARITIES, Question
from scoring.induction.entries import Entry
from scoring.induction.lexicon import SEED_STRENGTH, Induction
from scoring.induction.occurrences import LONGEST, lemmas_of
from scoring.language.tree import Tree
from scoring.learners.method import Fit, Method, Predictor, Progress, quietly
from scoring.learners.papers.words import NEGATIONS, extents
from scoring.learners.task import Asked, Table, Task, TooLittleGold, polarity_question
from scoring.parsed import Parsed
from scoring.rules.recipes import Recipe
from scoring.rules.score import polarity

Weights = Mapping[str, float]


def weights_of(lexicon: Iterable[Entry], weighting: str = "probability") -> dict[str, float]:
    return {entry.term: entry.weight(weighting) for entry in lexicon}


def clause_votes(review: Parsed, weights: Weights, priors: Sequence[float] | None = None) -> list[str]:
    """`priors` has one for each word of the review, and is `seed_priors` unless it is given."""
    priors = seed_priors(review.tree) if priors is None else priors
    return [
        polarity(vote(lemmas_of(review.tree, extent), weights, priors[extent.start : extent.stop]), 0)
        for extent in extents(review)
    ]


def seed_priors(tree: Tree) -> list[float]:
    """The paper's seeds come from no corpus, so a word that could be one votes however rare it is here."""
    entries = Recipe("paper").scorer().situations.common.words
    priors = [entries[each].phrase.value for each in zip(tree.words, tree.lemmas, tree.tags, strict=True)]
    for concept in tree.concepts:
        for word in tree.within(concept.start, concept.end)[-1:]:
            priors[word] = -1.0
    return [prior if abs(prior) >= SEED_STRENGTH else 0.0 for prior in priors]


def vote(lemmas: Sequence[str], weights: Weights, priors: Sequence[float] = ()) -> float:
    """The longest term at each place votes, or else the word's prior. A negation in a term is no switch."""
    total, switch, place = 0.0, 1, 0
    while place < len(lemmas):
        for size in range(LONGEST, 0, -1):
            if (term := " ".join(lemmas[place : place + size])) in weights:
                total += weights[term]
                break
        else:
            total += priors[place] if priors else 0
            switch *= -1 if lemmas[place] in NEGATIONS else 1
        place += size
    return round(total * switch, 3)


def review_vote(polarities: Iterable[str | None]) -> str:
    """The side with more clauses."""
    votes = Counter(polarities)
    return polarity(votes["positive"] - votes["negative"], 0)


class VoteSwitch(Method):
    """With a lexicon that it induces from gold."""

    reading_share = 0.01
    weighting = "probability"

    def task(self, reviews: Sequence[Parsed], questions: Sequence[Question] | None) -> Task:
        name, whole = polarity_question(questions), Task.of(reviews, questions)
        if not any(asked.name == name and set(asked.labels) <= set(POLARITIES) for asked in whole.questions):
            reason = whole.skipped.get(name, "It learns only polarity: negative, neutral or positive.")
            raise TooLittleGold(f"The vote-switch scorer cannot learn from this gold. {reason}")
        return Task((Asked(name, POLARITIES),), name)

    def read(self, reviews: Sequence[Parsed], progress: Progress = quietly) -> list[Parsed]:
        return [
            Parsed(
                review.id,
                review.tree,
                [{"start": start, "end": end} for start, end in review.spans],
                review.drug,
            )
            for review in reviews
        ]

    def fit(self, task: Task, readings: Sequence[Any], gold: Table, progress: Progress = quietly) -> Fit:
        answers = iter([POLARITIES[row.argmax()] if row.sum() == 1 else None for row in gold])
        reviews = [
            replace(review, clauses=[clause | {"polarity": next(answers)} for clause in review.clauses])
            for review in readings
        ]
        lexicon = Induction(reviews, Recipe("paper")).lexicon("gold")
        return Fit(facts={"weights": weights_of(lexicon, self.weighting)})

    def predictor(self, task: Task, fit: Fit) -> Predictor:
        return lambda readings: np.eye(len(POLARITIES))[
            [
                POLARITIES.index(each)
                for review in readings
                for each in clause_votes(review, fit.facts["weights"])
            ]
        ]

    def verdict(self, polarities: Sequence[str | None]) -> str | None:
        return review_vote(polarities)


class Plain(VoteSwitch):
    weighting = "plain"


class Delta(VoteSwitch):
    weighting = "delta"


class Information(VoteSwitch):
    weighting = "information"
