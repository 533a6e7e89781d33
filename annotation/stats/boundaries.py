"""Whether coders split a review in the same places, whatever they call the pieces."""

import numpy as np

from annotation.stats.comparison import Comparison
from annotation.stats.resampling import Estimate, Resamples, estimate, ratio


def boundary_agreement(comparison: Comparison, resamples: Resamples) -> dict[str, Estimate]:
    """F1 over all pairs, alpha over word gaps, and the share of text in identical clauses."""
    clauses, coders, total = comparison.clauses, comparison.codings, resamples.total
    # The start of a review is nobody's decision, nor is a locked boundary, so they earn no agreement.
    inner = np.flatnonzero(~comparison.opens & ~comparison.locked[clauses.review])
    _, first, splitters = np.unique(comparison.boundary[inner], return_index=True, return_counts=True)
    review, glued = clauses.review[inner[first]], clauses.glued[inner[first]]
    others = coders[review] - 1
    f1 = ratio(total(review, splitters * (splitters - 1)), total(review, splitters * others))

    # Each coder splits, or not, at each gap. A boundary with no space, as in "good.Bad", adds a gap.
    gaps = (comparison.words - 1) * ~comparison.locked + np.bincount(review[glued], minlength=len(comparison))
    decisions, splits = total(np.arange(len(comparison)), gaps * coders), total(review, splitters)
    disputed = total(review, splitters * (others + 1 - splitters) / others)
    alpha = 1 - ratio((decisions - 1) * disputed, splits * (decisions - splits))

    length = clauses.end - clauses.start
    apart = ratio(total(clauses.review, length * ~comparison.identical), total(clauses.review, length))
    coverage = estimate(1 - apart, len(comparison))
    if len(comparison) and not len(review):
        reason = "boundaries were locked" if comparison.locked.all() else "nobody split a review"
        return {
            "f1": Estimate(None, 0, reason=reason),
            "alpha": Estimate(None, int(gaps.sum()), reason=reason),
            "coverage": coverage,
        }
    return {
        "f1": estimate(f1, len(review)),
        "alpha": estimate(alpha, int(gaps.sum()), "everyone split at every gap"),
        "coverage": coverage,
    }
