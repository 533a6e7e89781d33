"""Agreement broken down, to show why it is low."""

from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import numpy as np

from annotation.agreement.sample import Sample
from annotation.agreement.wording import FEW_REVIEWS
from annotation.models import Batch, Member
from annotation.scheme import Label, Question
from annotation.stats.boundaries import boundary_agreement
from annotation.stats.comparison import Comparison
from annotation.stats.labels import LabelAgreement
from annotation.stats.report import Agreement, Report
from annotation.stats.resampling import Estimate, Resamples

MOST_PERIODS = 12
NO_OVERLAP = Estimate(None, 0, reason="no overlap")


def within_labels(agreement: Agreement, name: str) -> list[tuple[Question, list[tuple[Label, Report]]]]:
    """Agreement on one question, among the clauses to which all their coders gave a label of another."""
    asked, found = agreement.questions[name], []
    for other in agreement.questions.values():
        if other is asked:
            continue
        rows, units = [], len(agreement.comparison.unit)
        coders = np.bincount(other.ratings.unit, minlength=units)
        for number, label in enumerate(other.scale.question.labels):
            votes = np.bincount(other.ratings.unit, other.scale.holds[other.ratings.label, number], units)
            ratings = asked.ratings.where(((votes == coders) & (coders > 1))[asked.ratings.unit])
            if ratings.shared_units:
                part = LabelAgreement(asked.scale, ratings, agreement.resamples)
                rows.append((label, part.headline(asked.scale.own_level)))
        found.append((other.scale.question, rows))
    return found


def of_two(comparison: Comparison, a: int, b: int, question: int | None) -> Report:
    """Two coders' kappa for a question or, with no question, the F1 of their cuts, as `figure`."""
    pair = comparison.of_coders(a, b)
    resamples = Resamples(len(pair))
    if question is None:
        boundaries = boundary_agreement(pair, resamples)
        return {"reviews": len(pair), "figure": boundaries["f1"], "share": boundaries["coverage"]}
    figures = (
        LabelAgreement(pair.scales[question], pair.ratings(question), resamples).by_pair().get((a, b), {})
    )
    figure, share = (figures.get(name, NO_OVERLAP) for name in ("cohen_kappa", "percent"))
    return {"reviews": len(pair), "figure": figure, "share": share}


class Coders(NamedTuple):
    heat_map: list[tuple[Member, list[Report | None]]]  # None where a coder meets themself
    against_gold: list[tuple[Member, Report]]


def by_coder(sample: Sample, question: int | None) -> Coders:
    comparison, gold = sample.with_gold(), sample.gold_coder
    pairs = {pair: of_two(comparison, *pair, question) for pair in comparison.coder_pairs}
    for (a, b), figures in pairs.items():
        figures["key"] = b != gold and sample.pair_key(a, b)
    numbers = sorted({number for pair in pairs if gold not in pair for number in pair})
    cells = {
        (a, b): None if a == b else pairs.get((min(a, b), max(a, b)), {"figure": NO_OVERLAP})
        for a, b in product(numbers, numbers)
    }
    return Coders(
        [(sample.coders[a], [cells[a, b] for b in numbers]) for a in numbers],
        [(sample.coders[a], figures) for (a, b), figures in pairs.items() if b == gold],
    )


@dataclass(frozen=True)
class Group:
    title: str
    reviews: int
    figures: list[Estimate]  # alpha for each question, then the F1 of cuts
    model_chosen: bool = False


class Trends:
    def __init__(self, sample: Sample) -> None:
        self.sample = sample
        self._known: dict[bytes, list[Estimate]] = {}  # one batch and one codebook are the same reviews

    def by_batch(self) -> list[Group]:
        parts = self.sample.divide(self.sample.everything, lambda review: review.batch)
        return [
            self._group(batch.name, parts[id], batch.method == Batch.Method.MODEL)
            for id, batch in self.sample.batches.items()
            if id in parts
        ]

    def by_version(self) -> list[Group]:
        sample = self.sample
        parts = sample.divide(sample.fair, lambda review: tuple(sorted(sample.versions[review.id])))
        return [
            self._group(f"Version{'s' * (len(key) > 1)} {' and '.join(map(str, key))}", parts[key])
            for key in sorted(parts)
        ]

    def over_time(self) -> list[Group]:
        """Equal runs of reviews, in order of completion. Nothing, if there would be only one."""
        fair, reviews = self.sample.fair, self.sample.reviews
        ids = sorted(fair.ids.tolist(), key=lambda id: (reviews[id].completed_at, id))
        periods = min(len(ids) // FEW_REVIEWS, MOST_PERIODS)
        groups = []
        for period in np.array_split(ids, periods) if periods > 1 else []:
            first, last = (reviews[id].completed_at for id in period[[0, -1]])
            days = dict.fromkeys(f"{day.day} {day:%b %Y}" for day in (first, last))
            groups.append(self._group(" to ".join(days), fair.of_reviews(period)))
        return groups

    def _group(self, title: str, part: Comparison, model_chosen: bool = False) -> Group:
        key = part.ids.tobytes()
        if key not in self._known:
            agreement = Agreement(part)
            alphas = [labels.alpha(labels.scale.own_level) for labels in agreement.questions.values()]
            self._known[key] = [*alphas, boundary_agreement(part, agreement.resamples)["f1"]]
        return Group(title, len(part), self._known[key], model_chosen)
