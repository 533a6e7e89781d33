from django.contrib import messages
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from annotation.batches import actions, sharing
from annotation.batches.forms import BatchForm, DrawForm, TeamForm
from annotation.batches.standing import queue_of
from annotation.errors import Refusal
from annotation.models import Assignment, Member, Role
from annotation.pages import refusals_on, study_view
from annotation.studies.progress import progress


@study_view(Role.MANAGER)
def batches(request: HttpRequest, member: Member) -> HttpResponse:
    return render(request, "batches/list.html", queue_of(member.study)._asdict())


@study_view(Role.MANAGER)
def draw(request: HttpRequest, member: Member) -> HttpResponse:
    study = member.study
    people = list(sharing.people(study))
    coders = [person for person in people if person.role == Role.CODER]
    initial = {
        "name": f"Batch {study.batches.count() + 1}",
        "coders": study.coders_per_review,
        "team": coders if len(coders) > study.coders_per_review else [],
    }
    form = DrawForm(study, request.POST or None, initial=initial)
    if form.is_valid():
        with refusals_on(form):
            batch = actions.draw_batch(member, form.batch(), form.draw(), list(form.cleaned_data["team"]))
            messages.success(request, f"“{batch.name}” is queued for coding.")
            return redirect("batch", study.pk, batch.pk)
    context = {
        "form": form,
        "whole": progress(study),
        "whole_imports": list(actions.whole_imports(study)),
        "has_team": len(people) > 2,
    }
    return render(request, "batches/draw.html", context)


@study_view(Role.MANAGER)
def batch(request: HttpRequest, member: Member, batch_id: int) -> HttpResponse:
    study = member.study
    batch = get_object_or_404(study.batches.select_related("created_by"), pk=batch_id)
    form = BatchForm(
        request.POST or None, initial={name: getattr(batch, name) for name in BatchForm.base_fields}
    )
    if form.is_valid():
        with refusals_on(form):
            actions.change(member, batch, **form.cleaned_data)
            messages.success(request, "The batch is saved.")
            return redirect("batch", study.pk, batch.pk)
    reserved = Assignment.objects.filter(coder__in=study.members.all(), state=Assignment.State.RESERVED)
    # Filtering by batch in the query would make the database walk every review in the batch.
    counts = reserved.values("coder", "coder__name", "review__batch").annotate(count=Count("*"))
    kept = [row for row in counts.order_by("coder__name") if row["review__batch"] == batch.pk]
    context = {
        "batch": batch,
        "progress": progress(batch),
        "form": form,
        "kept": kept,
        "team_form": TeamForm(study, initial={"team": [row["coder"] for row in kept]}),
        "can_share": sharing.people(study).count() > batch.coders > 1,
    }
    return render(request, "batches/batch.html", context)


@require_POST
@study_view(Role.MANAGER)
def share(request: HttpRequest, member: Member, batch_id: int) -> HttpResponse:
    batch, form = get_object_or_404(member.study.batches, pk=batch_id), TeamForm(member.study, request.POST)
    if not form.is_valid():
        raise Refusal("One of those people is no longer in the study.")
    dealt = sharing.share_out(member, batch, list(form.cleaned_data["team"]))
    messages.success(request, f"Reviews shared out: {dealt:,}. Any others go to whoever comes first.")
    return redirect("batch", member.study_id, batch.pk)


@require_POST
@study_view(Role.MANAGER)
def close(request: HttpRequest, member: Member, batch_id: int) -> HttpResponse:
    batch = get_object_or_404(member.study.batches, pk=batch_id)
    taken = actions.close(member, batch)
    messages.success(request, f"“{batch.name}” is closed. Reviews taken out of the queue: {taken:,}.")
    return redirect("batches", member.study_id)
