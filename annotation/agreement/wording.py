"""What each figure is called, and how to read it."""

from collections.abc import Iterator
from typing import NamedTuple

from annotation.stats.report import Report
from annotation.stats.resampling import NO_OVERLAP, Estimate

# Krippendorff's (2004) standards for alpha.
RELIABLE = 0.8
TENTATIVE = 0.667
LITTLE_TEXT = 0.7  # split alike
FEW_REVIEWS = 20  # below this, resampling understates how uncertain a figure is


class Statistic(NamedTuple):
    title: str
    meaning: str
    is_share: bool = False
    counts: str = ""  # the noun for its n, if that is not the units that two coders labelled


LEVEL_NAMES = {
    "nominal": "nominal",
    "ordinal": "ordinal",
    "interval": "interval",
    "ratio": "ratio",
    "masi": "MASI",
}
ALPHA_MEANINGS = {
    "nominal": "Agreement beyond chance: 1 is perfect and 0 is guessing. Every difference counts the same.",
    "ordinal": "Agreement beyond chance, with part credit for a neighbouring label.",
    "interval": "As ordinal, but by the distance between the labels: equal steps, unless they are numbers.",
    "ratio": "As interval, but 1 and 2 are as far apart as 10 and 20.",
    "masi": "Agreement beyond chance, with part credit when two coders' choices overlap.",
}

QUESTION_STATISTICS = {
    "percent": Statistic(
        "Percent agreement",
        "How often two coders chose the same label, averaged over pairs. It flatters: some matches are luck.",
        is_share=True,
    ),
    "unanimous": Statistic("Unanimous", "How often all the coders chose the same label.", is_share=True),
    "cohen_kappa": Statistic(
        "Cohen's κ", "Two coders' agreement beyond what their own habits would give, averaged over pairs."
    ),
    "kappa_linear": Statistic("Cohen's κ, linear weights", "A miss by two steps costs twice a miss by one."),
    "kappa_quadratic": Statistic(
        "Cohen's κ, quadratic weights", "A miss by two steps costs four times a miss by one."
    ),
    "fleiss_kappa": Statistic("Fleiss' κ", "Like Cohen's κ, for all the coders at once."),
    **{
        f"alpha_{level}": Statistic(f"Krippendorff's α, {name}", ALPHA_MEANINGS[level])
        for level, name in LEVEL_NAMES.items()
    },
    "ac1": Statistic(
        "Gwet's AC1", "Corrects for chance more gently, so stays high when one label dominates."
    ),
    "unitizing_alpha": Statistic(
        "Krippendorff's unitizing α",
        "Boundaries and labels together, over all the text. Long spans weigh more. Matching spans earn "
        "credit of their own, so it can be high where agreement on labels is no better than chance.",
        counts="span",
    ),
}

BOUNDARY_STATISTICS = {
    "f1": Statistic(
        "Boundary F1",
        "Of one coder's boundaries, the share that another has too.",
        counts="boundary,boundaries",
    ),
    "alpha": Statistic(
        "Krippendorff's α over word gaps",
        "Agreement beyond chance on whether to split at each gap between two words.",
        counts="word gap",
    ),
    "coverage": Statistic(
        "Text split alike",
        "The share of text that coders split the same way. Labels are compared on this part.",
        is_share=True,
        counts="review",
    ),
}


class Line(NamedTuple):
    statistic: Statistic
    estimate: Estimate

    @property
    def value(self) -> str:
        return value(self.estimate, self.statistic.is_share)

    @property
    def interval(self) -> str:
        return interval(self.estimate, self.statistic.is_share)

    @property
    def beside(self) -> str:
        """The interval or, for an undefined figure, the reason."""
        return self.interval or why_undefined(self.estimate)


def lines(figures: Report, known: dict[str, Statistic] = QUESTION_STATISTICS) -> list[Line]:
    return [Line(statistic, figures[key]) for key, statistic in known.items() if key in figures]


def tables(report: Report, titles: dict[str, str]) -> Iterator[tuple[str, list[Line]]]:
    """A title and its lines for each question, then for boundaries if the report has them."""
    for name, figures in report["questions"].items():
        yield titles.get(name, name), lines(figures)
    if "boundaries" in report:
        yield "Boundaries", lines(report["boundaries"], BOUNDARY_STATISTICS)


def value(estimate: Estimate, is_share: bool = False) -> str:
    if estimate.value is None:
        return "No overlap" if estimate == NO_OVERLAP else "Undefined"
    return _number(estimate.value, is_share)


def why_undefined(estimate: Estimate) -> str:
    return "" if estimate == NO_OVERLAP else estimate.reason or ""


def interval(estimate: Estimate, is_share: bool = False) -> str:
    if estimate.low is None or estimate.high is None:
        return ""
    return f"{_number(estimate.low, is_share)} to {_number(estimate.high, is_share)}"


def _number(number: float, is_share: bool) -> str:
    # Three decimals, since 0.667 is a threshold.
    return f"{number:.1%}" if is_share else f"{number:z.3f}".replace("-", "−")


def caveat(question: Report) -> str:
    """Why alpha is missing, or far below the raw agreement; nothing if it is neither."""
    alpha, percent = question["alpha_nominal"], question["percent"].value
    if alpha == NO_OVERLAP:
        return "No two coders have labelled the same piece of text, so there is nothing to compare."
    if alpha.value is None:
        return "Everyone used one label, so the raw agreement of 100% cannot be told from chance."
    if percent >= RELIABLE and alpha.value < TENTATIVE and (1 - percent) / (1 - alpha.value) < 0.3:
        return (
            f"Coders match {percent:.0%} of the time, but one label is so common that most of those matches "
            "would happen by chance. α and κ give credit only beyond chance, so they turn on the few uses of "
            "the other labels."
        )
    return ""


def doubts(report: Report, name: str) -> Iterator[str]:
    """What makes a question's headline alpha look better than the coding is."""
    alpha, coverage = report["questions"][name]["alpha"], report["boundaries"]["coverage"]
    if alpha.value is None:
        return
    if coverage.value < LITTLE_TEXT:
        yield f"This rests on only the {coverage.value:.0%} of the text that coders split alike."
    if report["unassisted"]:
        unaided = report["unassisted"]["questions"][name]["alpha"]
        if unaided.high is not None and unaided.high < alpha.value:
            yield f"Without suggestions, α is only {value(unaided)}."


class Verdict(NamedTuple):
    word: str
    colour: str
    advice: str = ""


def verdict(alpha: Estimate, reviews: int) -> Verdict | None:
    if alpha.value is None:
        return None
    if reviews < FEW_REVIEWS:
        return Verdict("Too early to tell", "grey")
    shown = round(alpha.value, 3)
    if shown < TENTATIVE:
        return Verdict("Low", "red", "Below 0.667: discuss the disputes and sharpen the codebook.")
    if shown < RELIABLE:
        return Verdict("Tentative", "orange", "Enough for tentative conclusions. Firm ones need 0.8 or more.")
    if alpha.low is not None and alpha.low < RELIABLE:
        return Verdict("Probably reliable", "green", "Above 0.8, though the interval reaches below it.")
    return Verdict("Reliable", "green", "Above 0.8, the usual standard for firm conclusions.")
