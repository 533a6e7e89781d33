from collections import defaultdict
from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import Count, Exists, OuterRef, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from annotation.batches.sharing import people
from annotation.coding.blindness import expose
from annotation.errors import Refusal
from annotation.models import Assignment, Batch, Mark, Member, Review, Role, Round, Stage, Study
from annotation.pages import refusals_on, study_view
from annotation.training import actions, marking, rounds


class TrainingForm(forms.Form):
    training_reviews = forms.IntegerField(
        label="Reviews in a training round",
        min_value=0,
        max_value=200,
        help_text="New coders work through these first, and see the gold after each. 0 turns training off.",
    )
    pass_percent = forms.IntegerField(
        label="Score needed for real work (%)",
        min_value=0,
        max_value=100,
        help_text="Whoever falls short can try another round. With 0, one round is enough.",
    )
    check_percent = forms.IntegerField(
        label="Hidden checks (% of reviews)",
        min_value=0,
        max_value=50,
        help_text="Gold reviews slipped in among real work, with no feedback. 0 turns them off.",
    )


@study_view(Role.MANAGER)
def training(request: HttpRequest, member: Member) -> HttpResponse:
    study = member.study
    initial = {name: getattr(study, name) for name in TrainingForm.base_fields}
    form = TrainingForm(request.POST or None, initial=initial)
    if form.is_valid():
        with refusals_on(form):
            actions.set_up(member, **form.cleaned_data)
            messages.success(request, "Training is saved.")
            return redirect("training", study.pk)
    attempts = defaultdict(list)
    for attempt in _with_counts(Round.objects.filter(coder__study=study)):
        attempts[attempt.coder_id].append(attempt)
    points = defaultdict(list)
    checked = Mark.objects.filter(assignment__coder__study=study, round=None)
    for coder_id, each in checked.values_list("assignment__coder", "points"):
        points[coder_id].append(each)
    checks = {pk: {"count": len(each), "percent": marking.percent(each)} for pk, each in points.items()}
    coders = list(people(study).filter(role=Role.CODER))
    context = {
        "form": form,
        "coders": [(each, attempts[each.pk], checks.get(each.pk)) for each in coders],
        "gold": rounds.usable_gold(study).count(),
        "unchecked": _unchecked(study, coders) if study.check_percent else [],
    }
    return render(request, "training/manage.html", context)


@require_POST
@study_view(Role.MANAGER)
def excuse(request: HttpRequest, member: Member, member_id: int) -> HttpResponse:
    coder = get_object_or_404(people(member.study), pk=member_id)
    actions.excuse(member, coder)
    messages.success(request, f"{coder.name} can start real work.")
    return redirect("training", member.study_id)


@require_POST
@study_view(Role.MANAGER)
def retrain(request: HttpRequest, member: Member, member_id: int) -> HttpResponse:
    coder = get_object_or_404(people(member.study), pk=member_id)
    try:
        actions.retrain(member, coder)
    except Refusal as refusal:
        messages.error(request, str(refusal))
    else:
        messages.success(request, f"{coder.name} has a training round to do before more real work.")
    return redirect("training", member.study_id)


@study_view(Role.CODER)
def my_training(request: HttpRequest, member: Member) -> HttpResponse:
    if request.method == "POST":
        actions.try_again(member)
        return redirect("code", member.study_id)
    attempts = list(_with_counts(member.rounds.all()))
    return render(
        request, "training/mine.html", {"rounds": attempts, "round": attempts[-1] if attempts else None}
    )


@study_view(Role.CODER)
def feedback(request: HttpRequest, member: Member, review_id: int) -> HttpResponse:
    marks = Mark.objects.filter(
        round__coder=member, assignment__review=review_id, assignment__state=Assignment.State.SUBMITTED
    )
    mark = (
        marks.select_related("assignment__review__batch", "coding__scheme_version", "gold")
        .order_by("pk")
        .last()
    )
    if mark is None:  # its gold was withdrawn, or it is not a training review that they have done
        return redirect("code", member.study_id)
    review = mark.assignment.review
    expose(member, [review.text_key])
    verdicts = rounds.verdicts(review, mark.coding, mark.gold)
    context = {
        "mark": mark,
        "review": review,
        "verdicts": verdicts,
        "matched": sum(verdict.matched for verdict in verdicts),
        "round": _with_counts(member.rounds.all()).last(),
    }
    return render(request, "training/feedback.html", context)


def _unchecked(study: Study, coders: list[Member]) -> list[tuple[Batch, list[str]]]:
    """The unfinished batches in which some coders can get no hidden check, with their names."""
    unfinished = Exists(Review.objects.filter(batch=OuterRef("pk"), stage=Stage.CODING))
    return [
        (batch, names)
        for batch in study.batches.filter(unfinished).order_by("pk")
        if (names := [coder.name for coder in coders if not rounds.checks_for(coder, batch).exists()])
    ]


def _with_counts(attempts: QuerySet[Round]) -> QuerySet[Any]:
    return attempts.annotate(done=Count("marks")).order_by("pk")
