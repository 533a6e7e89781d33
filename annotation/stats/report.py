"""Figures gathered by name, as pages, downloads and the command all give them."""

from collections.abc import Sequence
from typing import Any

from annotation.stats.boundaries import boundary_agreement
from annotation.stats.comparison import Comparison
from annotation.stats.labels import LabelAgreement
from annotation.stats.resampling import RESAMPLES, Resamples
from annotation.stats.unitizing import Unitizing

Report = dict[str, Any]  # its leaves are Estimates, counts and names, ready for msgspec to encode

MOST_LABELS_LISTED = 60  # more than this are measurements, and nobody reads a figure for each


class Agreement:
    """A comparison, with the resamples that all its figures share."""

    def __init__(self, comparison: Comparison, times: int = RESAMPLES) -> None:
        self.comparison = comparison
        self.resamples = Resamples(len(comparison), times)
        self.questions = {
            scale.question.name: LabelAgreement(scale, comparison.ratings(number), self.resamples)
            for number, scale in enumerate(comparison.scales)
        }

    def unitizing(self, name: str) -> Unitizing:
        segments, coders = self.comparison.segments(list(self.questions).index(name))
        return Unitizing(segments, self.comparison.characters, coders, self.resamples)

    def summary(self) -> Report:
        """Alpha at each question's own level, Cohen's kappa and percent, and boundaries."""
        questions = {
            name: {"level": labels.scale.own_level, **labels.headline(labels.scale.own_level)}
            for name, labels in self.questions.items()
        }
        return self._around(questions)

    def report(self, coders: Sequence[str], level: str | None = None) -> Report:
        return self._around({name: self.question(name, coders, level) for name in self.questions})

    def question(self, name: str, coders: Sequence[str], level: str | None = None) -> Report:
        labels, unitizing = self.questions[name], self.unitizing(name)
        report = question_report(labels, coders, level)
        report["unitizing_alpha"] = unitizing.alpha()
        for number, value in enumerate(labels.scale.question.values):
            if value in report["labels"]:
                report["labels"][value]["unitizing_alpha"] = unitizing.alpha(number)
        return report

    def _around(self, questions: Report) -> Report:
        comparison = self.comparison
        return {
            "reviews": len(comparison),
            "coders": len(comparison.coders),
            "clauses": len(comparison.unit),  # of all coders together
            "unmatched_clauses": int((~comparison.identical).sum()),
            "questions": questions,
            "boundaries": boundary_agreement(comparison, self.resamples),
        }


def question_report(labels: LabelAgreement, coders: Sequence[str], level: str | None = None) -> Report:
    """Alpha is at the question's own level if none is given, and nominal if the one given does not suit."""
    scale = labels.scale
    level = level or scale.own_level
    level = level if level in scale.levels else "nominal"
    values = scale.question.values if len(scale.question.values) <= MOST_LABELS_LISTED else []
    return {
        "level": level,
        **labels.statistics(level),
        "ac1_standard_error": labels.pooled.ac1_standard_error(),
        "pairs": [{"coders": [coders[a], coders[b]], **pair} for (a, b), pair in labels.by_pair().items()],
        "labels": {value: labels.of_label(number) for number, value in enumerate(values)},
    }
