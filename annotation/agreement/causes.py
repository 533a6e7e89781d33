"""Agreement broken down, to show why it is low."""

from dataclasses import dataclass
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
from annotation.stats.resampling import NO_OVERLAP, Estimate, Resamples

MOST_PERIODS = 12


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


class Match(NamedTuple):
    """Two coders on one question or, with no question, on boundaries."""

    figure: Estimate = NO_OVERLAP  # Cohen's kappa, or boundary F1
    share: Estimate = NO_OVERLAP  # of labels that are the same, or of text that is split alike
    reviews: int = 0

    @property
    def heat(self) -> float:
        """Cubed, to spread out the range from 0.5 up, where real coders are."""
        return (self.figure.value or 0) ** 3


def match(pair: Comparison, question: int | None) -> Match:
    resamples = Resamples(len(pair))
    if question is None:
        boundaries = boundary_agreement(pair, resamples)
        return Match(boundaries["f1"], boundaries["coverage"], len(pair))
    figures = LabelAgreement(pair.scales[question], pair.ratings(question), resamples).pairwise()
    return Match(figures["cohen_kappa"], figures["percent"], len(pair))


class Coders(NamedTuple):
    # A cell has its pair's key, and no match where a coder meets themself.
    heat_map: list[tuple[Member, list[tuple[str, Match | None]]]]
    against_gold: list[tuple[Member, Match]]


def by_coder(sample: Sample, question: int | None) -> Coders:
    comparison, gold = sample.with_gold(), sample.gold_coder
    matches = {pair: match(comparison.of_coders(*pair), question) for pair in comparison.coder_pairs}
    numbers = sorted({number for pair in matches if gold not in pair for number in pair})

    def cell(a: int, b: int) -> tuple[str, Match | None]:
        return sample.pair_key(a, b), None if a == b else matches.get((a, b), Match())

    return Coders(
        [(sample.coders[a], [cell(*sorted((a, b))) for b in numbers]) for a in numbers],
        [(sample.coders[a], found) for (a, b), found in matches.items() if b == gold],
    )


@dataclass(frozen=True)
class Group:
    title: str
    reviews: int
    figures: list[Estimate]  # alpha for each question, then boundary F1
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
        fair = self.sample.fair
        times = self.sample.study.reviews.exclude(completed_at=None).values_list("pk", "completed_at")
        completed = {id: time for id, time in times if time}
        ids = sorted(fair.ids.tolist(), key=lambda id: (completed[id], id))
        periods = min(len(ids) // FEW_REVIEWS, MOST_PERIODS)
        groups = []
        for period in np.array_split(ids, periods) if periods > 1 else []:
            first, last = (completed[id] for id in period[[0, -1]])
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
