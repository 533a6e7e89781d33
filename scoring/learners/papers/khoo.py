"""Khoo et al.: categories of sentences from general features, from unigrams and bigrams, and from both."""

import math
import re
from collections.abc import Callable, Sequence
from itertools import combinations, pairwise
from typing import Any

import numpy as np
from msgspec.structs import replace

from annotation.scheme import Question
from scoring.learners.method import Fit, Progress, quietly
from scoring.learners.papers.stepwise import stepwise
from scoring.learners.papers.words import extents, is_word, negated
from scoring.learners.task import Asked, Table, Task
from scoring.learners.weighing import Features, Weighing, frequencies, matrix, places, support_vectors
from scoring.parsed import Parsed
from scoring.rules import lexicon

GENERAL = (
    "ReviewLength",
    "SentencePosition",
    "NormalizedSentencePosition",
    "NumberSideEffects",
    "SideEffectTerm",
    "SentimentScore",
)
TERMS = (*GENERAL, *map("*".join, combinations(GENERAL, 2)))
SIDE_EFFECT_TERM = re.compile(r"side[\s-]*[ae]ff?ect", re.IGNORECASE)
STOPLIST = 10  # the commonest unigrams
LEAST_FREQUENCY = 3

DERIVED = "negative_or_side_effect"
# What the two categories are called in our preset and in the PsyTAR corpus.
NEGATIVE = frozenset({"negative", "inf"})
SIDE_EFFECT = frozenset({"side_effect", "adr", "wd"})


def general_features(review: Parsed) -> list[Features]:
    tree, priors, length = review.tree, lexicon.vader(), len(review.clauses)
    rows = []
    for position, ((start, end), words) in enumerate(zip(review.spans, extents(review), strict=True), 1):
        signs = [np.sign(priors.get(tree.words[word]) or priors.get(tree.lemmas[word], 0)) for word in words]
        values = (
            length,
            position,
            position / length,
            sum(start <= concept.start < end for concept in tree.concepts),
            bool(SIDE_EFFECT_TERM.search(tree.text, start, end)),
            sum(negated(tree, words, signs)),
        )
        rows.append(dict(zip(GENERAL, map(float, values), strict=True)))
    return rows


def with_interactions(review: Parsed) -> list[Features]:
    return [
        {term: math.prod(row[name] for name in term.split("*")) for term in TERMS}
        for row in general_features(review)
    ]


def unigrams_and_bigrams(review: Parsed) -> list[Features]:
    sentences = ([*filter(is_word, review.tree.lemmas[each.start : each.stop])] for each in extents(review))
    return [dict.fromkeys([*lemmas, *map(" ".join, pairwise(lemmas))], 1.0) for lemmas in sentences]


def both(review: Parsed) -> list[Features]:
    return list(map(dict.__or__, unigrams_and_bigrams(review), general_features(review)))


class Categories(Weighing):
    """The SVMs. They also learn the derived category, where a question has its two parts."""

    def __init__(self, features: Callable[[Parsed], list[Features]], weighted: bool = False) -> None:
        super().__init__(features, support_vectors)
        self.weighted = weighted

    def task(self, reviews: Sequence[Parsed], questions: Sequence[Question] | None) -> Task:
        task = Task.of(reviews, questions)
        for asked in task.questions:
            negative = [label for label in asked.labels if label.lower() in NEGATIVE]
            side_effect = [label for label in asked.labels if label.lower() in SIDE_EFFECT]
            if negative and side_effect and all(each.name != DERIVED for each in task.questions):
                parts = asked.name, (*negative, *side_effect)
                derived = Asked(DERIVED, ("yes",), several=True, derived_from=parts)
                return replace(task, questions=(*task.questions, derived))
        return task

    def scales(self, rows: list[Features]) -> Features:
        counts = {name: count for name, count in frequencies(rows).items() if name not in GENERAL}
        unigrams = sorted((name for name in counts if " " not in name), key=lambda name: -counts[name])
        stoplist = set(unigrams[:STOPLIST])
        return {name: 1.0 for name in GENERAL if name in rows[0]} | {
            name: 1 / math.log2(count) if self.weighted else 1
            for name, count in counts.items()
            if count >= LEAST_FREQUENCY and name not in stoplist
        }


class Regression(Categories):
    """One regression for each label. A label applies where its chance passes its share of the gold."""

    def __init__(self) -> None:
        super().__init__(with_interactions)

    def fit(self, task: Task, readings: Sequence[Any], gold: Table, progress: Progress = quietly) -> Fit:
        known = places(TERMS)
        features = matrix([row for review in readings for row in review], known).toarray().astype(float)
        weights, bias, rates = np.zeros((len(TERMS), task.width)), np.zeros(task.width), np.zeros(task.width)
        labels = [(asked.name, label) for asked in task.questions for label in asked.labels]
        tables = []
        for column, (question, label) in enumerate(labels):
            progress(column / task.width)
            answered = ~np.isnan(gold[:, column])
            outcomes = gold[answered, column]
            *terms, constant = table = stepwise(features[answered], outcomes, TERMS)
            weights[[known[each.term] for each in terms], column] = [each.b for each in terms]
            bias[column], rates[column] = constant.b, outcomes.sum() / max(1, len(outcomes))
            rows = [each._asdict() for each in table]
            tables.append(
                {"question": question, "label": label, "base_rate": rates[column].item(), "terms": rows}
            )
        # A label that all of the gold has, or none of it, has no rate that a chance could pass or miss.
        thresholds = np.where(rates % 1 == 0, 0.5, rates)
        arrays = {"weights": weights, "bias": bias, "thresholds": thresholds}
        return Fit(arrays, {"features": list(TERMS), "coefficients": tables})


def svm_general() -> Categories:
    return Categories(general_features)


def svm_words() -> Categories:
    return Categories(unigrams_and_bigrams)


def svm_weighted() -> Categories:
    return Categories(unigrams_and_bigrams, weighted=True)


def svm_both() -> Categories:
    return Categories(both)
