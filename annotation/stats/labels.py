"""Every figure for one question, each worked out when it is first asked for."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from annotation.stats import distances
from annotation.stats.coefficients import Pair, Pooled, mean_of_pairs
from annotation.stats.ratings import Ratings
from annotation.stats.resampling import Estimate, Floats, Resamples, estimate, ratio
from annotation.stats.scales import Scale


class LabelAgreement:
    def __init__(self, scale: Scale, ratings: Ratings, resamples: Resamples) -> None:
        self.scale, self.ratings, self.resamples = scale, ratings, resamples
        self.pooled = Pooled(ratings, resamples)
        self._alphas: dict[str, Estimate] = {}

    def alpha(self, level: str) -> Estimate:
        if level not in self._alphas:
            self._alphas[level] = self._alpha(level)
        return self._alphas[level]

    def _alpha(self, level: str) -> Estimate:
        match level:
            case "ordinal":
                return self.pooled.ordinal_alpha()
            case "interval":
                return self.pooled.alpha(distances.squared(self.scale.numbers))
            case "ratio":
                return self.pooled.alpha(distances.relative(self.scale.numbers))
            case "masi":
                return self.pooled.alpha(distances.masi(self.scale.choices))
        return self.pooled.alpha()

    def headline(self, level: str) -> dict[str, Estimate]:
        return {"alpha": self.alpha(level), "alpha_nominal": self.alpha("nominal"), **self.pairwise()}

    def pairwise(self) -> dict[str, Estimate]:
        return {
            "cohen_kappa": self._mean([pair.kappa() for pair in self._pairs.values()]),
            "percent": self._mean([pair.percent() for pair in self._pairs.values()]),
        }

    def statistics(self, level: str) -> dict[str, Estimate]:
        """With more than two coders, percent and Cohen's kappas are means over the pairs that overlap."""
        weighted = {
            name: self._mean([pair.kappa(distance) for pair in self._pairs.values()])
            for name, distance in self._weights.items()
        }
        return {
            **self.headline(level),
            "unanimous": self.pooled.unanimous(),
            **weighted,
            "fleiss_kappa": self.pooled.fleiss_kappa(),
            "ac1": self.pooled.ac1(),
            **{f"alpha_{each}": self.alpha(each) for each in self.scale.levels},
        }

    def by_pair(self) -> dict[tuple[int, int], dict[str, Estimate]]:
        return {
            coders: {
                "percent": estimate(pair.percent(), pair.n),
                "cohen_kappa": estimate(pair.kappa(), pair.n),
                **{name: estimate(pair.kappa(distance), pair.n) for name, distance in self._weights.items()},
            }
            for coders, pair in self._pairs.items()
        }

    def of_label(self, label: int) -> dict[str, Estimate]:
        """Agreement on whether the label applies. `specific`: if one coder chose it, did another?"""
        applies = self.scale.holds[self.ratings.label, label]
        binary = replace(self.ratings, label=applies.astype(np.int64), width=2)
        first, second = self.ratings.pairs
        uses = binary.label[first] + binary.label[second]
        used = first[uses > 0]
        counts = self.resamples.sums(binary.review[used], uses[uses > 0] - 1, uses[uses > 0], 2)
        n = len(np.unique(binary.unit[used]))
        return {
            "alpha": Pooled(binary, self.resamples, "it was always or never chosen").alpha(),
            "specific": estimate(ratio(counts[:, 1], counts.sum(axis=1)), n),
        }

    def _mean(self, draws: list[Floats]) -> Estimate:
        return mean_of_pairs(draws, self.ratings.shared_units)

    @cached_property
    def _pairs(self) -> dict[tuple[int, int], Pair]:
        return {
            coders: Pair(self.ratings, first, second, self.resamples)
            for coders, (first, second) in self.ratings.coder_pairs.items()
        }

    @cached_property
    def _weights(self) -> dict[str, Floats]:
        if self.scale.question.kind != "ordinal":
            return {}
        numbers = self.scale.numbers
        return {"kappa_linear": distances.linear(numbers), "kappa_quadratic": distances.squared(numbers)}
