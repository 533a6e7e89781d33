"""What models do for coders: suggestions, batches that teach the most, and gold for a second look."""

from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from annotation.batches.actions import whole_imports
from annotation.coding.blindness import expose_to_scorer
from annotation.errors import Refusal
from annotation.models import Batch, Member, Role
from annotation.pages import refusals_on, study_view
from annotation.scheme import Scheme
from scoring.learning import actions, doubts, gold, storing
from scoring.learning.batches import ask_for_batch
from scoring.learning.forms import ChoiceForm, SuggesterForm
from scoring.learning.storing import BOUNDARIES
from scoring.learning.waiting import waiting_for
from scoring.models.learning import Doubt, Suggester

PER_PAGE = 20


@study_view(Role.MANAGER)
def suggestions(request: HttpRequest, member: Member) -> HttpResponse:
    study = member.study
    if request.method == "POST":
        if not (form := SuggesterForm(request.POST)).is_valid():
            raise Refusal("Choose the rules or one of the models.")
        actions.suggest_from(member, form.cleaned_data["aspects"], form.cleaned_data["boundaries"])
        messages.success(request, "Saved. Reviews that a coder has already been shown keep their suggestion.")
        return redirect("model_suggestions", study.pk)
    waiting = waiting_for(study, "suggest", "train")
    suggester = Suggester.objects.filter(study=study).first() or Suggester()
    in_use = {suggester.aspects, suggester.boundaries}
    newest = storing.newest(study).values()
    contestants = [
        model
        for model in storing.ready_models(study).filter(rules_figure__isnull=False)
        if model in newest or model in in_use
    ]
    context = waiting | {
        "suggester": suggester,
        "taggers": [model for model in contestants if model.learner != BOUNDARIES],
        "splitters": [model for model in contestants if model.learner == BOUNDARIES],
        "has_aspect": study.scheme.answered_by("aspect") is not None,
        "shortage": gold.shortage(study),
    }
    return render(request, "learning/suggestions.html", context)


@require_POST
@study_view(Role.MANAGER)
def learn_boundaries(request: HttpRequest, member: Member) -> HttpResponse:
    actions.train(member, BOUNDARIES)
    return redirect("model_suggestions", member.study_id)


@study_view(Role.MANAGER)
def batch(request: HttpRequest, member: Member) -> HttpResponse:
    study = member.study
    waiting, newest = waiting_for(study, "choose_batch"), storing.newest(study)
    names = dict.fromkeys([*doubts.CALIBRATED, *newest])
    models = [newest[name] for name in names if name in newest and name != BOUNDARIES]
    initial = {"name": f"Batch {study.batches.count() + 1}", "coders": study.coders_per_review}
    form = ChoiceForm(models, request.POST or None, initial=initial)
    if form.is_valid():
        with refusals_on(form):
            ask_for_batch(member, form.choice())
            return redirect("model_batch", study.pk)
    context = waiting | {
        "form": form,
        "has_models": bool(models),
        "whole_imports": list(whole_imports(study)),
        "chosen": study.batches.filter(method=Batch.Method.MODEL).order_by("-pk")[:PER_PAGE],
    }
    return render(request, "learning/batch.html", context)


@study_view(Role.MANAGER)
def second_look(request: HttpRequest, member: Member) -> HttpResponse:
    study, newest = member.study, storing.newest(member.study)
    models = [newest[name] for name in doubts.CALIBRATED if name in newest]
    model = next((each for each in models if each.learner == request.GET.get("by")), next(iter(models), None))
    dismissed = "dismissed" in request.GET
    found = doubts.standing(study, dismissed=dismissed).filter(model=model).select_related("review", "gold")
    page, scheme = Paginator(found, PER_PAGE).get_page(request.GET.get("page")), study.scheme
    expose_to_scorer(member, [doubt.review for doubt in page])
    context = {
        "models": models,
        "model": model,
        "page": page,
        "rows": [_row(doubt, scheme) for doubt in page],
        "dismissed": dismissed,
        "dismissals": doubts.standing(study, dismissed=True).filter(model=model).count(),
        "confident": doubts.CONFIDENT,
    }
    return render(request, "learning/second_look.html", context)


def _row(doubt: Doubt, scheme: Scheme) -> dict[str, Any]:
    question, clauses = scheme.question(doubt.question), doubt.gold.clauses
    return {
        "doubt": doubt,
        "question": question,
        "before": clauses[doubt.place - 1] if doubt.place else None,
        "clause": clauses[doubt.place],
        "after": next(iter(clauses[doubt.place + 1 :]), None),
        "gold": question.chosen(clauses[doubt.place]),
        "given": question.chosen({question.name: doubt.answer}),
    }


@require_POST
@study_view(Role.MANAGER)
def gold_is_wrong(request: HttpRequest, member: Member, doubt_id: int) -> HttpResponse:
    doubts.gold_is_wrong(member, doubt_id)
    messages.success(request, "The review has gone back to adjudication.")
    return redirect(reverse("second_look", args=[member.study_id], query=request.GET))


@require_POST
@study_view(Role.MANAGER)
def dismiss(request: HttpRequest, member: Member, doubt_id: int) -> HttpResponse:
    doubts.dismiss(member, doubt_id, undo="undo" in request.POST)
    return redirect(reverse("second_look", args=[member.study_id], query=request.GET))
