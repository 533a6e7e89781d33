"""Whether coders cut a review in the same places, whatever they call the pieces."""

import numpy as np

from annotation.stats.comparison import Comparison
from annotation.stats.resampling import Estimate, Resamples, estimate, ratio


def boundary_agreement(comparison: Comparison, resamples: Resamples) -> dict[str, Estimate]:
    """F1 of cuts over all pairs, alpha over word gaps, and the share of text in identical clauses."""
    clauses, coders, total = comparison.clauses, comparison.codings, resamples.total
    # The start of a review is nobody's decision, nor is a locked boundary, so they earn no agreement.
    inner = np.flatnonzero(~comparison.opens & ~comparison.locked[clauses.review])
    _, first, cutters = np.unique(comparison.cut[inner], return_index=True, return_counts=True)
    review, glued = clauses.review[inner[first]], clauses.glued[inner[first]]
    others = coders[review] - 1
    f1 = ratio(total(review, cutters * (cutters - 1)), total(review, cutters * others))

    # Each coder says "cut" or "no cut" at each gap. A cut with no space at it, as in "good.Bad", adds a gap.
    gaps = (comparison.words - 1) * ~comparison.locked + np.bincount(review[glued], minlength=len(comparison))
    decisions, cuts = total(np.arange(len(comparison)), gaps * coders), total(review, cutters)
    disputed = total(review, cutters * (others + 1 - cutters) / others)
    alpha = 1 - ratio((decisions - 1) * disputed, cuts * (decisions - cuts))

    length = clauses.end - clauses.start
    apart = ratio(total(clauses.review, length * ~comparison.identical), total(clauses.review, length))
    figures = {
        "f1": (f1, len(review)),
        "alpha": (alpha, int(gaps.sum())),
        "coverage": (1 - apart, len(comparison)),
    }
    nothing_to_cut = Estimate(None, 0, reason="undefined")
    return {
        name: estimate(draws, n) if n or not len(comparison) else nothing_to_cut
        for name, (draws, n) in figures.items()
    }
