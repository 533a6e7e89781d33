"""What says whether a clause is good or bad news. A label is an index into POLARITIES, or UNKNOWN."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from annotation.scheme import POLARITIES
from scoring.parsed import Parsed

Labels = NDArray[np.int64]

NEGATIVE, NEUTRAL, POSITIVE = map(POLARITIES.index, ("negative", "neutral", "positive"))
UNKNOWN = -1
LOW, HIGH = 0.35, 0.65  # so 1–2 and 4–5 of 5 stars, and 1–4 and 7–10 of 10, take sides


def labels_of(polarities: Iterable[object]) -> Labels:
    return np.array(
        [POLARITIES.index(each) if each in POLARITIES else UNKNOWN for each in polarities], np.int64
    )


def gold_labels(reviews: Sequence[Parsed]) -> Labels:
    """For each clause."""
    return labels_of(clause.get("polarity") for review in reviews for clause in review.clauses)


def satisfaction(reviews: Sequence[Parsed]) -> NDArray[np.float64]:
    """Each review's rating, from 0 for one star to 1 for full marks. NaN where it or its scale is unknown."""
    return np.array(
        [
            max(review.rating - 1, 0) / (review.rating_scale - 1)
            if review.rating is not None and review.rating_scale and review.rating_scale > 1
            else np.nan
            for review in reviews
        ]
    )


def star_labels(reviews: Sequence[Parsed]) -> Labels:
    """For each review. A middling rating is mixed and not neutral, so it gives no label."""
    rated = satisfaction(reviews)
    return np.select([rated <= LOW, rated >= HIGH], [NEGATIVE, POSITIVE], UNKNOWN)
