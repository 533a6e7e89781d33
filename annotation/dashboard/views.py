from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from annotation.batches import sharing
from annotation.batches.standing import queue_of
from annotation.dashboard.coders import coders
from annotation.dashboard.habits import habits
from annotation.dashboard.pace import pace
from annotation.dashboard.suggestions import table
from annotation.models import Assignment, Member, Role
from annotation.pages import study_view

State = Assignment.State


class ReassignForm(forms.Form):
    states = forms.MultipleChoiceField(
        label="Which reviews?",
        widget=forms.CheckboxSelectMultiple,
        initial=[State.CLAIMED, State.RESERVED],
        help_text="Their finished codings stay theirs, and work already on their screen is still accepted.",
        error_messages={"required": "Tick at least one kind."},
    )
    to = forms.TypedChoiceField(
        label="Give them to",
        required=False,
        coerce=int,
        empty_value=None,
        help_text="Any that this person has already had go to whoever comes first.",
    )

    def __init__(self, coder: Member, others: dict[int, Member], *args: Any) -> None:
        super().__init__(*args)
        work = coder.assignments.filter(purpose=Assignment.Purpose.WORK)
        kinds = {State.CLAIMED: "Open now", State.RESERVED: "Kept for them", State.SKIPPED: "Skipped by them"}
        self.fields["states"].choices = [  # type: ignore[attr-defined]
            (state, f"{kind} ({work.filter(state=state).count():,})") for state, kind in kinds.items()
        ]
        names = [(pk, other.name) for pk, other in others.items()]
        self.fields["to"].choices = [("", "Whoever comes first"), *names]  # type: ignore[attr-defined]


@study_view(Role.MANAGER)
def dashboard(request: HttpRequest, member: Member) -> HttpResponse:
    study = member.study
    latest, queue = habits.latest(study, {}), queue_of(study)
    context = {
        "progress": queue.whole,
        "pace": pace(study, queue.free_seats),
        "coders": coders(study, latest.value or {}),
        "latest": latest,
        "batches": queue.batches,
    }
    return render(request, "dashboard/page.html", context)


@study_view(Role.MANAGER)
def suggestions(request: HttpRequest, member: Member) -> HttpResponse:
    """Fetched apart from the dashboard, since it reads all the gold."""
    return render(request, "parts/kept_fragment.html", {"latest": table.latest(member.study, {})})


@study_view(Role.MANAGER)
def reassign(request: HttpRequest, member: Member, member_id: int) -> HttpResponse:
    coder = get_object_or_404(member.study.members, pk=member_id)
    others = sharing.people(member.study).exclude(pk=coder.pk).in_bulk()
    form = ReassignForm(coder, others, request.POST or None)
    if not form.is_valid():
        return render(request, "dashboard/reassign.html", {"coder": coder, "form": form})
    to = others.get(form.cleaned_data["to"])
    moved, kept = sharing.reassign(
        member, coder.assignments.filter(state__in=form.cleaned_data["states"]), to
    )
    for_them = f" Kept for {to.name}: {kept:,}." if to else ""
    messages.success(request, f"Reviews put back in the queue: {moved:,}.{for_them}")
    return redirect("dashboard", member.study_id)
