"""Figures gathered by name, as pages, downloads and the command all give them."""

from collections.abc import Sequence
from typing import Any

import msgspec
import numpy as np

from annotation.stats.boundaries import boundary_agreement
from annotation.stats.comparison import Comparison
from annotation.stats.labels import LabelAgreement
from annotation.stats.resampling import RESAMPLES, Resamples
from annotation.stats.unitizing import Unitizing

Report = dict[str, Any]  # its leaves are Estimates, counts and names, ready for msgspec to encode

MOST_LABELS_LISTED = 60  # more than this are measurements, and nobody reads a figure for each


class Agreement:
    """A comparison, with the resamples that all its figures share. Each report holds more than the last."""

    def __init__(self, comparison: Comparison, times: int = RESAMPLES) -> None:
        self.comparison = comparison
        self.resamples = Resamples(len(comparison), times)
        self.questions = {
            scale.question.name: LabelAgreement(scale, comparison.ratings(number), self.resamples)
            for number, scale in enumerate(comparison.scales)
        }

    def summary(self) -> Report:
        """Alpha at each question's own level, Cohen's kappa and percent, and boundaries."""
        comparison = self.comparison
        return {
            "reviews": len(comparison),
            "locked_reviews": int(comparison.locked.sum()),
            "coders": len(comparison.coders),
            "identical_clauses": np.count_nonzero(np.bincount(comparison.unit) > 1),
            "unmatched_clauses": np.count_nonzero(~comparison.identical),
            "questions": {
                name: {
                    "level": labels.scale.own_level,
                    "reviews": labels.ratings.shared_reviews,  # fewer than all, if it was added late
                    **labels.headline(labels.scale.own_level),
                }
                for name, labels in self.questions.items()
            },
            "boundaries": boundary_agreement(comparison, self.resamples),
        }

    def statistics(self) -> Report:
        """Every statistic."""
        report = self.summary()
        for name, figures in report["questions"].items():
            figures |= self.questions[name].statistics(figures["level"])
            figures["unitizing_alpha"] = self.unitizing(name).alpha()
        return report

    def details(self, coders: Sequence[str], level: str | None = None) -> Report:
        """Each pair of coders, and each label, as well."""
        report = self.summary()
        for name, labels in self.questions.items():
            figures = report["questions"][name] = question_details(labels, coders, level)
            unitizing = self.unitizing(name)
            figures["unitizing_alpha"] = unitizing.alpha()
            for number, of_label in enumerate(figures["labels"].values()):
                of_label["unitizing_alpha"] = unitizing.alpha(number)
        return report

    def unitizing(self, name: str) -> Unitizing:
        segments, coders = self.comparison.segments(list(self.questions).index(name))
        return Unitizing(segments, self.comparison.characters, coders, self.resamples)


def question_details(labels: LabelAgreement, coders: Sequence[str], level: str | None = None) -> Report:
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


def as_json(report: Report) -> str:
    return msgspec.json.format(msgspec.json.encode(report)).decode()
