from itertools import pairwise

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from annotation.errors import Refusal
from annotation.gold.examples import shown_to
from annotation.models import Member, Role
from annotation.pages import study_view
from annotation.schemes import actions, drafts
from annotation.schemes.revising import changes


@study_view(Role.CODER)
def codebook(request: HttpRequest, member: Member, number: int | None = None) -> HttpResponse:
    versions = list(member.study.scheme_versions.select_related("author").order_by("number"))
    shown = next((version for version in reversed(versions) if number in (None, version.number)), None)
    if shown is None:
        raise Http404
    history = [
        (versions[0], []),
        *((new, changes(old.scheme, new.scheme)) for old, new in pairwise(versions)),
    ]
    is_current = shown == versions[-1]
    context = {
        "version": shown,
        "is_current": is_current,
        "history": history[::-1],
        "kinds": drafts.KINDS.items(),
        "examples": shown_to(member) if is_current else [],
    }
    return render(request, "schemes/codebook.html", context)


@study_view(Role.MANAGER)
def edit(request: HttpRequest, member: Member) -> HttpResponse:
    current = member.study.scheme_version
    draft, based_on, focus, error = current.scheme, current.number, "", ""
    note = drafts.typed(request.POST, "note")
    if request.method == "POST":
        draft, focus = drafts.read_draft(request.POST)
        if request.POST.get("based_on") != str(current.number):
            based_on = 0  # an earlier version, so saving will warn first
        if "press" not in request.POST:
            try:
                version = actions.edit(member, draft, based_on=based_on, note=note)
            except Refusal as refusal:
                error, based_on = str(refusal), current.number
            else:
                messages.success(
                    request,
                    f"Version {version.number} is saved. Coders get it, with a notice, within two reviews.",
                )
                return redirect("codebook", member.study_id)
    context = {
        "draft": draft,
        "based_on": based_on,
        "focus": focus,
        "error": error,
        "note": note,
        "in_use": actions.in_use(member.study),
        "machine_answers": [question.name for question in current.scheme.questions if question.machine],
        "kinds": drafts.KINDS.items(),
        "colours": drafts.COLOURS,
    }
    return render(request, "schemes/edit.html", context)
