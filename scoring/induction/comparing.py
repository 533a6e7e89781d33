"""The paper's comparison of weightings, by vote-switch, with lexicons that never saw the review's labels."""

from collections.abc import Sequence
from zlib import crc32

import numpy as np

from annotation.identity import text_key
from annotation.stats.resampling import Estimate, Resamples, estimate, ratio
from scoring.induction.entries import WEIGHTINGS, Source, Standing
from scoring.induction.labels import UNKNOWN, gold_labels, labels_of, star_labels
from scoring.induction.lexicon import Induction
from scoring.induction.voting import clause_votes, review_vote, weights_of
from scoring.parsed import Parsed

FOLDS = 5
MOST_RATED = 2000  # reviews, which measure an accuracy to within about two points


class Folds:
    def __init__(self, induction: Induction, source: Source) -> None:
        self._reviews = induction.found.reviews
        folds = np.array(list(map(_fold, self._reviews)))
        lexicons = [induction.lexicon(source, np.flatnonzero(folds == fold)) for fold in range(FOLDS)]
        self._weights = {name: [weights_of(each, name) for each in lexicons] for name in WEIGHTINGS}

    def votes(self, review: Parsed, weighting: str) -> list[str]:
        return clause_votes(review, self._weights[weighting][_fold(review)])

    def standings(self) -> list[Standing]:
        coded = [review for review in self._reviews if (gold_labels([review]) != UNKNOWN).any()]
        places = np.flatnonzero(star_labels(self._reviews) != UNKNOWN)
        rated = [self._reviews[place] for place in places[:: len(places) // MOST_RATED + 1]]
        return [
            Standing(
                name,
                clause_accuracy(coded, [self.votes(review, name) for review in coded]),
                review_accuracy(rated, [self.votes(review, name) for review in rated]),
            )
            for name in WEIGHTINGS
        ]


def clause_accuracy(reviews: Sequence[Parsed], answers: Sequence[Sequence[str | None]]) -> Estimate:
    gold = [gold_labels([review]) for review in reviews]
    right = [
        ((each == labels_of(given)) & (each != UNKNOWN)).sum()
        for each, given in zip(gold, answers, strict=True)
    ]
    return _share(right, [(each != UNKNOWN).sum() for each in gold])


def review_accuracy(reviews: Sequence[Parsed], answers: Sequence[Sequence[str | None]]) -> Estimate:
    """Against high and low ratings. A tie is a miss."""
    return _share((labels_of(map(review_vote, answers)) == star_labels(reviews)).tolist(), [1] * len(reviews))


def _share(right: Sequence[int], asked: Sequence[int]) -> Estimate:
    """Given for each review, since whole reviews are resampled."""
    if not asked:
        return Estimate(None, 0)
    resamples, reviews = Resamples(len(asked)), np.arange(len(asked))
    return estimate(ratio(resamples.total(reviews, right), resamples.total(reviews, asked)), int(sum(asked)))


def _fold(review: Parsed) -> int:
    return crc32(text_key(review.tree.text).encode()) % FOLDS
