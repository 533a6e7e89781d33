"""The gold that an evaluation rests on, and what a reader must be told of it."""

from collections.abc import Iterator
from typing import Any

from django.db.models import QuerySet

from annotation.counting import counted
from annotation.models import Batch, Review, Split, Stage, Study

FEW_REVIEWS = 30


def all_gold(study: Study, split: str) -> QuerySet[Review]:
    return study.reviews.filter(stage=Stage.GOLD, split=split)


def fair_gold(study: Study, split: str) -> QuerySet[Review]:
    """A batch that a model chose is made of hard cases, so it is no fair sample."""
    return all_gold(study, split).exclude(batch__method=Batch.Method.MODEL)


def gold_ids(study: Study, split: str) -> list[int]:
    return list(fair_gold(study, split).order_by("pk").values_list("gold", flat=True))


def awaiting(study: Study, split: str) -> int:
    return study.reviews.filter(stage=Stage.DISPUTED, split=split).count()


def model_chosen(study: Study, split: str) -> int:
    """How many gold reviews `fair_gold` leaves out. It goes by batch, since most studies have no such one."""
    batches = list(study.batches.filter(method=Batch.Method.MODEL))
    return Review.objects.filter(batch__in=batches, stage=Stage.GOLD, split=split).count()


def describe(study: Study, split: str) -> dict[str, Any]:
    from annotation.stats.resampling import RESAMPLES, SEED  # NumPy is too slow to load for every command

    fair = fair_gold(study, split)
    return {
        "reviews": fair.count(),
        "awaiting_adjudication": awaiting(study, split),
        "model_chosen": model_chosen(study, split),
        "after_scorer": fair.filter(questioned=True, gold__clauses__0__meta__has_key="after_scorer").count(),
        "scheme_version": study.scheme_version.number,
        "resamples": RESAMPLES,
        "seed": SEED,
    }


def caveats(report: dict[str, Any]) -> Iterator[str]:
    """Sentences that go wherever the figures go. Takes `report.as_json`."""
    reviews, tests = counted(report["reviews"], "gold review"), report["test_evaluations"]
    if report["made_up"]:
        yield "These reviews and their gold are made up."
    if report["split"] == Split.TEST:
        yield f"Measured on the test split: {reviews}. This is test evaluation {report['number']} of {tests}."
    else:
        yield (
            f"Measured on the development split: {reviews}. Rules are refined on these, so their figures "
            f"flatter them. The test split has been evaluated {counted(tests, 'time')}."
        )
    if waiting := report["awaiting_adjudication"]:
        yield (
            f"Not included: {counted(waiting, 'coded review')} awaiting adjudication. "
            "Early gold is the easy gold, so the figures may fall."
        )
    else:
        yield "No coded review in this split awaited adjudication."
    if chosen := report["model_chosen"]:
        yield f"Left out as no fair sample: {counted(chosen, 'review')} that a model chose for coding."
    if swayed := report["after_scorer"]:
        yield f"The gold of {counted(swayed, 'review')} was decided again after a scorer had questioned it."
    for scorer in report["scorers"]:
        name = f"“{scorer['name']}”"
        if scorer["reviews"] < report["reviews"]:
            yield (
                f"{name} answered only {scorer['reviews']:,} of the reviews. Its figures, and its paired "
                "tests, are on those alone."
            )
        if scorer["realigned"]:
            yield (
                f"{name} split the text differently at {counted(scorer['realigned'], 'gold clause')}. "
                "Each of those takes the answer of the clause that covers most of it."
            )
    yield (
        f"Intervals are the middle 95% of {report['resamples']:,} bootstrap resamples of whole reviews "
        f"(seed {report['seed']})."
        + (
            " With so few reviews, they are likely to be too narrow."
            if report["reviews"] < FEW_REVIEWS
            else ""
        )
    )
