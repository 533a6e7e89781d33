"""The comparison table on either split, and its downloads."""

import json
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.http import content_disposition_header

from annotation.agreement.downloads import TYPES
from annotation.errors import Refusal
from annotation.exports.downloads import file_name
from annotation.models import Member, Role, Split, Study
from annotation.pages import study_view
from scoring.evaluation import basis, lineup, tables
from scoring.evaluation.actions import evaluate
from scoring.evaluation.report import as_json, evaluations, scheme_of
from scoring.evaluation.showing import figures_for
from scoring.evaluation.waiting import waiting_for
from scoring.models.evaluation import Evaluation


@study_view(Role.MANAGER)
def development(request: HttpRequest, member: Member) -> HttpResponse:
    """Shows the last figures at once, and has them worked out again if anything has changed."""
    study, split = member.study, Split.DEVELOPMENT
    names, known = lineup.available(study), evaluations(study, split)
    # Read first: if the worker finishes in between, the page still refreshes once more.
    under_way = known.filter(finished=False).exists()
    finished = list(known.filter(finished=True))
    latest = next((each for each in finished if each.scorers == names), finished[0] if finished else None)
    has_gold = basis.fair_gold(study, split).exists()
    stale = has_gold and (
        latest is None
        or latest.outdated
        or latest.scorers != names
        or latest.basis["awaiting_adjudication"] != basis.awaiting(study, split)
    )
    # A page that refreshes itself asks for nothing, or it would never rest while coders are at work.
    if stale and not under_way and not request.headers.get("HX-Request"):
        evaluate(member, split)
        under_way = True
    context = _context(request, study, latest if has_gold else None, under_way) | {"stale": stale}
    return render(request, "evaluation/development.html", context)


@study_view(Role.MANAGER)
def on_test(request: HttpRequest, member: Member) -> HttpResponse:
    study, split = member.study, Split.TEST
    if request.method == "POST":
        if not request.POST.getlist("scorers"):
            raise Refusal("Choose at least one scorer.")
        number = evaluate(member, split, request.POST.getlist("scorers")).number
        return redirect(reverse("test_evaluation", args=[study.pk], query={"number": number}))
    known = list(evaluations(study, split).select_related("by"))
    chosen = next((each for each in known if str(each.number) == request.GET.get("number")), None)
    chosen = chosen or (known[0] if known else None)
    under_way = bool(chosen and not chosen.finished)
    context = _context(request, study, None if under_way else chosen, under_way) | {
        "known": known,
        "has_gold": basis.fair_gold(study, split).exists(),
        "offered": lineup.available(study),
        "ticked": lineup.chosen(study, split),
    }
    return render(request, "evaluation/test.html", context)


def _context(request: HttpRequest, study: Study, shown: Evaluation | None, under_way: bool) -> dict[str, Any]:
    return {
        "evaluation": shown,
        "under_way": under_way,
        **waiting_for(study, "evaluate", under_way),
        **(figures_for(shown, request.GET) if shown else {}),
    }


@study_view(Role.MANAGER)
def download_tables(request: HttpRequest, member: Member, evaluation_id: int, suffix: str) -> HttpResponse:
    study = member.study
    evaluation = get_object_or_404(study.evaluations.defer("gold_ids"), pk=evaluation_id, finished=True)
    report, title = (
        as_json(evaluation),
        f"{study.name} {evaluation.split} evaluation {evaluation.number or ''}",
    )
    return tables_file(title, suffix, report, tables.all_tables(report, scheme_of(evaluation)))


def tables_file(title: str, suffix: str, report: tables.Report, shown: list[tables.Table]) -> HttpResponse:
    """As JSON, the whole report. Otherwise the tables, with the report's notes."""
    if suffix not in TYPES:
        raise Http404
    writers = {"md": tables.as_markdown, "tex": tables.as_latex, "csv": tables.as_csv}
    content = (
        json.dumps(report, ensure_ascii=False, indent=2)
        if suffix == "json"
        else writers[suffix](shown, report["notes"])
    )
    headers = {"Content-Disposition": content_disposition_header(True, file_name(title, suffix))}
    return HttpResponse(content, f"{TYPES[suffix]}; charset=utf-8", headers=headers)
