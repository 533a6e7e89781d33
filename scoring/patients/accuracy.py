"""How far to trust the scorer that a digest used: the best measurement that the study has of it."""

from typing import Any, NamedTuple

from django.db.models import F

from annotation.counting import counted
from annotation.models import Split
from scoring.disagreements.listing import tally
from scoring.evaluation.basis import model_chosen
from scoring.models.evaluation import Result
from scoring.models.patients import Digest
from scoring.patients.actions import questions
from scoring.refining.versions import in_force, version

FLATTERING = "Rules are refined on that split, so it flatters them."


class Accuracy(NamedTuple):
    scorer: str
    split: str  # empty if it is unmeasured
    sentence: str


def accuracy_of(digest: Digest) -> Accuracy:
    """A test evaluation, or else one on development, or else the running comparison with gold."""
    study = digest.study
    name = version(study, digest.number).name
    results = Result.objects.filter(
        evaluation__study=study, evaluation__finished=True, name=name, summary__version=digest.version
    )
    best = results.order_by(F("evaluation__number").desc(nulls_last=True), "-pk")
    for summary, number in best.values_list("summary", "evaluation__number")[:1]:
        if figures := " and ".join(
            _worded(question.title, summary["questions"][question.name]["accuracy"])
            for question in reversed(questions(study.scheme))
            if question.name in summary["questions"]
        ):
            found = f"The scorer “{name}” matched gold on {figures}"
            if number:
                return Accuracy(name, Split.TEST, f"{found}, in test evaluation {number}.")
            return Accuracy(name, Split.DEVELOPMENT, f"{found}, on development gold only. {FLATTERING}")
    if (
        in_force(study).number == digest.number
        and (so_far := tally(study))["scored"]
        and not so_far["waiting"]
        and not model_chosen(study, Split.DEVELOPMENT)  # the tally counts those, and they are no fair sample
    ):
        return Accuracy(
            name,
            Split.DEVELOPMENT,
            f"The scorer “{name}” matched gold on polarity in {so_far['accuracy']:.0%} of "
            f"{counted(so_far['scored'], 'clause')}, on development gold only. {FLATTERING} "
            "Its aspects are unmeasured.",
        )
    return Accuracy(name, "", f"The accuracy of the scorer “{name}” has not been measured in this study.")


def _worded(title: str, estimate: dict[str, Any]) -> str:
    interval = "" if estimate["low"] is None else f" ({estimate['low']:.0%}–{estimate['high']:.0%})"
    return f"{title.lower()} in {estimate['value']:.0%}{interval} of {counted(estimate['n'], 'clause')}"
