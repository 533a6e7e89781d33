"""The raw unit × coder matrix, for checking the figures in R or SPSS."""

from collections.abc import Iterator

import numpy as np

from annotation.agreement.sample import Sample
from annotation.files.delimited import csv_lines
from annotation.models import Member, Role
from annotation.stats.scales import Scale


def raw_matrix(actor: Member, sample: Sample, question: int, *, numbered: bool) -> Iterator[bytes]:
    """CSV with a row for each span that anyone marked, and a column for each coder. It holds no text."""
    actor.require(Role.MANAGER)
    comparison, clauses = sample.fair, sample.fair.clauses
    sample.show_to(actor, comparison.ids.tolist())
    actor.log("downloaded the agreement matrix", reviews=len(comparison))

    _, first, coders = np.unique(comparison.unit, return_index=True, return_counts=True)
    spans = np.column_stack(
        [comparison.ids[clauses.review[first]], clauses.start[first], clauses.end[first], coders]
    )
    cells = np.full((len(first), len(comparison.coders)), -1, np.int32)
    cells[comparison.unit, np.searchsorted(comparison.coders, clauses.coder)] = clauses.answers[:, question]
    labels = [*_spelt(comparison.scales[question], numbered), None]  # no answer is -1, so the last
    rows = (
        [review.key, review.source_id, *span, *(labels[answer] for answer in answers.tolist())]
        for (id, *span), answers in zip(spans.tolist(), cells, strict=True)
        for review in [sample.reviews[id]]
    )
    names = [sample.coders[number].name for number in comparison.coders]
    return csv_lines(["review_key", "id", "start", "end", "coders", *names], rows)


def _spelt(scale: Scale, numbered: bool) -> list[object]:
    """A number is the label itself, or else its place in the codebook. Several choices are a digit each."""
    if scale.question.kind == "several":
        values = np.array(scale.question.values)
        return [
            "".join(map(str, holds.astype(int))) if numbered else "; ".join(values[holds]) or "(none)"
            for holds in scale.holds
        ]
    if scale.is_numeric:
        return list(scale.numbers)
    return list(range(1, len(scale.choices) + 1) if numbered else scale.question.values)
