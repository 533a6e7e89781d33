"""The draft: its changes, what they would do, and publishing them."""

from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from annotation.errors import Refusal
from annotation.models import Member, Role
from annotation.pages import study_view
from scoring.refining import versions
from scoring.refining.shelves import Shelves
from scoring.refining.showing import clause_in_hand, number, what_if
from scoring.refining.wording import Line, changes, handle

PER_PAGE, LISTED = 25, 12


@study_view(Role.MANAGER)
def rule_set(request: HttpRequest, member: Member) -> HttpResponse:
    return _draft_page(request, member)


def _draft_page(request: HttpRequest, member: Member, **more: Any) -> HttpResponse:
    current, draft = versions.in_force(member.study), versions.draft_of(member.study).recipe
    page = Paginator(changes(current.recipe, draft), PER_PAGE).get_page(request.GET.get("page"))
    return render(request, "refining/draft.html", {"current": current, "draft": draft, "page": page} | more)


@study_view(Role.MANAGER)
def draft_effect(request: HttpRequest, member: Member) -> HttpResponse:
    shelves = Shelves(member.study)
    context = what_if(member, shelves, shelves.in_force, shelves.draft, LISTED, number(request, "page") or 0)
    return render(request, "refining/what_if.html", context)


@require_POST
@study_view(Role.MANAGER)
def draft_status(request: HttpRequest, member: Member) -> HttpResponse:
    """A line on the draft, for pages where edits are made. It also gets previews ready before the first."""
    shelves = Shelves(member.study)
    context = what_if(member, shelves, shelves.in_force, shelves.draft, size=0)
    if lines := changes(shelves.in_force, shelves.draft):
        context |= {"changes": lines, "in_hand": clause_in_hand(request, member, shelves.draft)}
    return render(request, "refining/status.html", context)


@study_view(Role.MANAGER)
def edit_list(request: HttpRequest, member: Member) -> HttpResponse:
    wanted, draft = request.GET.get("q", "").strip().lower(), versions.draft_of(member.study).recipe
    lines = [
        line for line in map(Line.of, reversed(draft.edits)) if wanted in f"{line.text} {line.note}".lower()
    ]
    page = Paginator(lines, PER_PAGE).get_page(request.GET.get("page"))
    return render(request, "refining/edits.html", {"page": page, "wanted": wanted})


@require_POST
@study_view(Role.MANAGER)
def remove_edit(request: HttpRequest, member: Member) -> HttpResponse:
    draft = versions.draft_of(member.study).recipe
    versions.remove_from_draft(
        member, [edit for edit in draft.edits if handle(edit) == request.POST.get("edit")]
    )
    return redirect("rule_set", member.study_id)


@require_POST
@study_view(Role.MANAGER)
def undo_change(request: HttpRequest, member: Member) -> HttpResponse:
    current, draft = versions.in_force(member.study).recipe, versions.draft_of(member.study).recipe
    if (wanted := request.POST.get("edit")) == "base":
        versions.start_from(member, current.base)
    else:
        was, now = ([edit for edit in each.edits if handle(edit) == wanted] for each in (current, draft))
        versions.add_to_draft(member, was, replacing=now)
    return redirect("rule_set", member.study_id)


@require_POST
@study_view(Role.MANAGER)
def discard(request: HttpRequest, member: Member) -> HttpResponse:
    versions.discard_draft(member, seen=request.POST.get("seen"))
    return redirect("rule_set", member.study_id)


@require_POST
@study_view(Role.MANAGER)
def publish(request: HttpRequest, member: Member) -> HttpResponse:
    note = request.POST.get("note", "")
    try:
        new = versions.publish(member, note, seen=request.POST.get("seen"))
    except Refusal as refusal:
        return _draft_page(request, member, refusal=refusal, note=note)
    messages.success(request, f"Published {new.name}. The disagreements are being brought up to date.")
    return redirect("rule_versions", member.study_id)
