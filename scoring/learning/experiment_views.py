"""The learning curve, and the papers' cross-validation."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from annotation.models import Member, Role, Study
from annotation.pages import study_view
from annotation.stats.resampling import Estimate
from scoring.evaluation.lineup import SHIPPED
from scoring.evaluation.tables import Table
from scoring.evaluation.views import tables_file
from scoring.learners.catalogue import LEARNERS
from scoring.learning import actions, curves, gold
from scoring.learning.waiting import waiting_for
from scoring.models.learning import Experiment

Kind = Experiment.Kind

USUAL = ("svm1", "svm2", "paper", "khoo")


def _latest(study: Study, kind: str) -> dict[str, Any]:
    waiting = waiting_for(study, kind)
    experiment = study.experiments.filter(kind=kind).first()
    return waiting | {
        "experiment": experiment,
        "outdated": experiment and experiment.gold_mark != gold.mark(study),
        "shortage": gold.shortage(study),
    }


@study_view(Role.MANAGER)
def curve(request: HttpRequest, member: Member) -> HttpResponse:
    if request.method == "POST":
        actions.draw_curve(member)
        return redirect("learning_curve", member.study_id)
    context = _latest(member.study, Kind.CURVE)
    if experiment := context["experiment"]:
        context["curves"] = [
            each | curves.chart(each["points"]) | {"reading": curves.reading(each["points"], each["measure"])}
            for each in experiment.content["curves"]
        ]
    return render(request, "learning/curve.html", context)


@study_view(Role.MANAGER)
def cross_validation(request: HttpRequest, member: Member) -> HttpResponse:
    if request.method == "POST":
        actions.cross_validate(member, request.POST.getlist("scorers"))
        return redirect("cross_validation", member.study_id)
    context = _latest(member.study, Kind.PAPERS)
    experiment = context["experiment"]
    context |= {
        "offered": dict.fromkeys(SHIPPED, "Built in, and learns nothing")
        | {name: learner.description for name, learner in LEARNERS.items() if learner.installed},
        "ticked": experiment.content["scorers"] if experiment else USUAL,
        "tables": [_shown(table) for table in _tables(experiment)] if experiment else [],
    }
    return render(request, "learning/cross_validation.html", context)


@study_view(Role.MANAGER)
def download(request: HttpRequest, member: Member, suffix: str) -> HttpResponse:
    experiment = get_object_or_404(member.study.experiments, kind=Kind.PAPERS)
    return tables_file(
        f"{member.study.name} cross-validation", suffix, experiment.content, _tables(experiment)
    )


def _tables(experiment: Experiment) -> list[Table]:
    return [
        Table(
            title,
            keys,
            measures,
            [[Estimate(**cell) if isinstance(cell, dict) else cell for cell in row] for row in rows],
        )
        for title, keys, measures, rows in experiment.content["tables"]
    ]


def _shown(table: Table) -> dict[str, Any]:
    named = len(table.keys)
    rows = [(row[:named], row[named:]) for row in table.grid()[1:]]
    return {"table": table, "rows": rows, "detail": table.keys[-1] in ("Label", "Term")}
