"""The clauses behind a confusion matrix, the table of rules, and uploaded predictions."""

import numpy as np
from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import F
from django.http import Http404, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from annotation.coding.blindness import expose, expose_to_scorer
from annotation.counting import counted
from annotation.exports.downloads import download
from annotation.files.delimited import csv_lines
from annotation.models import Gold, Member, Role, Split
from annotation.pages import refusals_on, study_view
from scoring.drawing import signed
from scoring.evaluation import actions, basis, marking, rule_table
from scoring.evaluation.measures import confusion_cell
from scoring.evaluation.report import scheme_of
from scoring.evaluation.showing import NO_LABEL
from scoring.evaluation.uploads import receive_predictions
from scoring.evaluation.waiting import waiting_for
from scoring.models.evaluation import Entrant, RuleTable
from scoring.refining.versions import in_force

PAGE_SIZE = 25


@study_view(Role.MANAGER)
def clauses(request: HttpRequest, member: Member, evaluation_id: int) -> HttpResponse:
    known = member.study.evaluations.filter(split=Split.DEVELOPMENT, finished=True)
    if (evaluation := known.filter(pk=evaluation_id).first()) is None:
        return redirect("evaluation", member.study_id)  # newer ones have taken its place
    scorer, name, *cell = (request.GET.get(key, "") for key in ("scorer", "question", "gold", "given"))
    if scorer not in evaluation.scorers:
        raise Http404
    result = get_object_or_404(evaluation.results.only("summary", "marks"), name=scorer)
    if name not in result.summary["questions"] or result.marks is None:
        raise Http404
    question = scheme_of(evaluation).question(name)
    marks, starts = marking.unpack(bytes(result.marks), name)
    held = np.flatnonzero(confusion_cell(marks, cell[0] or None, cell[1] or None))
    page = Paginator(range(len(held)), PAGE_SIZE).get_page(request.GET.get("page"))
    places = [(evaluation.gold_ids[marks.review[held[index]]], starts[held[index]]) for index in page]
    # A review that has gone back to adjudication since must not be shown with a scorer's answer.
    standing = Gold.objects.filter(review__gold=F("pk")).select_related("review")
    golds = standing.in_bulk([gold_id for gold_id, _ in places])
    rows = [
        (golds[gold_id].review, clause)
        for gold_id, start in places
        if gold_id in golds
        for clause in golds[gold_id].clauses
        if clause["start"] == start
    ]
    reviews = [review for review, _ in rows]
    if cell[0] == cell[1]:
        expose(member, (review.text_key for review in reviews))
    else:
        expose_to_scorer(member, reviews)
    open_ones = member.study.disagreements.filter(
        review__in=reviews, kind=question.machine or "", hidden=False
    )
    traced = {(review, start): pk for pk, review, start in open_ones.values_list("pk", "review", "start")}
    in_use = scorer == in_force(member.study).name
    gold, given = (question.label(value) if value in question.values else NO_LABEL for value in cell)
    context = {
        "page": page,
        "rows": [
            (review, clause, in_use and traced.get((review.pk, clause["start"]))) for review, clause in rows
        ],
        "withheld": len(places) - len(rows),
        "scorer": scorer,
        "question": question,
        "gold": gold,
        "given": given,
    }
    return render(request, "evaluation/clauses.html", context)


@study_view(Role.MANAGER)
def rules(request: HttpRequest, member: Member) -> HttpResponse:
    study = member.study
    if request.method == "POST":
        rule_table.request(member)
        return redirect("rule_table", study.pk)
    table = RuleTable.objects.filter(study=study).defer("gold_ids").first()
    under_way = table is not None and table.position < table.steps
    rows = rule_table.rows(table) if table and not under_way else []
    context = {
        "table": table,
        "under_way": under_way,
        **waiting_for(study, "rule_table", under_way),
        "rows": [
            row | {"points": signed(100 * row["effect"]), "moved": abs(row["net_clauses"])} for row in rows
        ],
        "whole": table and table.counts.get(rule_table.ALL),
        "awaiting": basis.awaiting(study, Split.DEVELOPMENT),
        "possible": study.scheme.answered_by("polarity")
        and basis.fair_gold(study, Split.DEVELOPMENT).exists(),
    }
    return render(request, "evaluation/rules.html", context)


@study_view(Role.MANAGER)
def rules_csv(request: HttpRequest, member: Member) -> HttpResponseBase:
    table = get_object_or_404(RuleTable, study=member.study, position=F("steps"))
    columns = ("name", "title", "paper", "clauses", "coverage", "accuracy", "net_clauses", "effect")
    head = (
        "rule",
        "title",
        "in_the_paper",
        "clauses",
        "coverage",
        "accuracy",
        "net_clauses_if_removed",
        "accuracy_change_if_removed",
    )
    lines = csv_lines(head, ([row[name] for name in columns] for row in rule_table.rows(table)))
    return download(lines, f"{member.study.name} rules v{table.number}", "csv")


class PredictionsForm(forms.Form):
    name = forms.CharField(
        label="The model’s name", max_length=60, help_text="The same name replaces an upload."
    )
    file = forms.FileField(label="Its predictions")


@study_view(Role.MANAGER)
def predictions(request: HttpRequest, member: Member) -> HttpResponse:
    form = PredictionsForm(request.POST, request.FILES) if request.method == "POST" else PredictionsForm()
    if form.is_valid():
        with refusals_on(form):
            uploaded = receive_predictions(member, form.cleaned_data["name"], form.cleaned_data["file"])
            messages.success(request, f"Stored predictions for {counted(uploaded.reviews, 'review')}.")
            for note in uploaded.notes:
                messages.warning(request, note)
            return redirect("evaluation", member.study_id)
    uploads = member.study.entrants.filter(kind=Entrant.Kind.UPLOADED).order_by("name")
    return render(request, "evaluation/predictions.html", {"form": form, "uploads": uploads})


@study_view(Role.MANAGER)
@require_POST
def remove(request: HttpRequest, member: Member) -> HttpResponse:
    actions.remove_predictions(member, request.POST.get("name", "").replace("\0", ""))
    return redirect("predictions", member.study_id)
