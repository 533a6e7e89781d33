"""Labelled reviews, parted into those that rules were tuned on and those held out, and measures on them."""

from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path

import numpy as np

from annotation.files.codings import read_codings
from annotation.files.reviews import Record
from annotation.stats.resampling import Estimate, Floats, Resamples, estimate, ratio

Pairs = Sequence[Sequence[tuple[str | None, str | None]]]  # for each review, (reference, answer) pairs


def parts(path: Path) -> dict[str, list[Record]]:
    """About three reviews in ten are held out, by a hash of their text."""
    split: dict[str, list[Record]] = {"held out": [], "tuning": []}
    for review in read_codings(path):
        held_out = sha256(review.text.encode()).digest()[0] % 10 < 3
        split["held out" if held_out else "tuning"].append(review)
    return split


def accuracy(reviews: Pairs) -> Estimate:
    return estimate(_share_right(reviews), sum(map(len, reviews)))


def mean_recall(reviews: Pairs, labels: Sequence[str]) -> Estimate:
    recalls = [
        _share_right([[pair for pair in pairs if pair[0] == label] for pairs in reviews]) for label in labels
    ]
    return estimate(np.mean(recalls, axis=0), sum(map(len, reviews)))


def f1(reviews: Sequence[tuple[set[int], set[int]]]) -> Estimate:
    """Of each review's reference set and found set."""
    sizes = [len(reference) + len(found) for reference, found in reviews]
    draws = _ratio([2 * len(reference & found) for reference, found in reviews], sizes)
    return estimate(draws, sum(len(reference) for reference, _ in reviews))


def _share_right(reviews: Pairs) -> Floats:
    return _ratio([sum(a == b for a, b in pairs) for pairs in reviews], [len(pairs) for pairs in reviews])


def _ratio(above: list[int], below: list[int]) -> Floats:
    """Of two sums over reviews, in the same seeded resamples every time."""
    resamples, reviews = Resamples(len(above)), np.arange(len(above))
    return ratio(resamples.total(reviews, above), resamples.total(reviews, below))
