"""The editor that opens beside a trace. It posts everything, to keep reviews' words out of access logs."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST

from annotation.errors import Refusal
from annotation.models import Member, Role
from annotation.pages import study_view
from annotation.presets import ASPECT, POLARITY
from scoring.drawing import signed
from scoring.refining import versions
from scoring.refining.forms import KINDS, EditForm, fields_of, meaning
from scoring.refining.index import Reach
from scoring.refining.shelves import Shelves
from scoring.refining.showing import clause_in_hand, number, what_if
from scoring.refining.wording import describe, handle
from scoring.rules.classes import CLASSES
from scoring.rules.edits import SETTLING, Edit, Worded
from scoring.rules.phrase import sign
from scoring.rules.recipes import Recipe

PRIORS = {value: signed(value) for value in (-1, -0.5, 0, 0.5, 1)}
CARRIED = ("review", "start", "about", "replacing", "drug", "condition")
TOWARDS = {"negative": -0.5, "neutral": 0, "positive": 0.5}
LISTED = 6


@require_POST
@study_view(Role.MANAGER)
def open_editor(request: HttpRequest, member: Member) -> HttpResponse:
    draft, given = versions.draft_of(member.study).recipe, request.POST.dict()
    values: dict[str, Any] = {"kind": "term", "term": "", "outcome": "negative", "votes": SETTLING} | given
    about = [name for name in (given.get("condition"), given.get("drug")) if name]
    for edit in _replaced(request, draft):
        values |= fields_of(edit) if isinstance(edit, Worded) else {}
    if "when" not in values:  # an entry for this drug or condition gives way only to another such
        common = meaning(draft, values["term"]).phrase
        values["when"] = next(
            (name for name in about if meaning(draft, values["term"], name).phrase != common), ""
        )
    looked_up = _looked_up(draft, values["term"], values["when"])
    if given.get("concept") and not looked_up["entry"].final:
        looked_up |= {
            "prior": -1,
            "present": signed(-1),
            "classes": ["disorder"],
            "source": "the medical terms",
        }
    wanted = TOWARDS.get(given.get("outcome", ""))
    if wanted is not None and sign(wanted) != sign(looked_up["prior"]):
        values["prior"] = wanted  # so that the first preview already tries what gold suggests
    context = {
        "values": looked_up | values,
        "carried": {name: given[name] for name in CARRIED if given.get(name)},
        "words": request.POST.getlist("word"),
        "about": about,
        "kinds": KINDS,
        "priors": PRIORS,
        "outcomes": POLARITY.labels,
        "aspects": ASPECT.labels,
    }
    return render(request, "refining/editor.html", context)


@require_POST
@study_view(Role.MANAGER)
def preview_edit(request: HttpRequest, member: Member) -> HttpResponse:
    form, shelves, context = EditForm(request.POST), Shelves(member.study), dict[str, Any]()
    draft, term = shelves.draft, request.POST.get("term", "")
    if form.classes_are_stale:
        context["values"] = _looked_up(draft, term, request.POST.get("when", ""))
    try:
        edit = form.edit(draft)
        new = draft.without(_replaced(request, draft)).adding([edit])
    except Refusal as refusal:
        return render(request, "refining/edit_preview.html", context | {"refusal": refusal, "typed": term})
    context |= what_if(member, shelves, draft, new, LISTED, number(request, "page") or 0)
    context |= {
        "described": describe(edit),
        "scoped": bool(edit.when),
        "in_hand": clause_in_hand(request, member, new),
    }
    if context.get("clauses") and not context["sections"]:
        reach, indexes = Reach([edit]), shelves.indexes(list(shelves.sizes))
        context["absent"] = not any(map(reach.clauses, indexes.values()))
    return render(request, "refining/edit_preview.html", context)


@require_POST
@study_view(Role.MANAGER)
def add_edit(request: HttpRequest, member: Member) -> HttpResponse:
    draft = versions.draft_of(member.study).recipe
    try:
        edit = EditForm(request.POST).edit(draft)
        versions.add_to_draft(member, [edit], replacing=_replaced(request, draft))
    except Refusal as refusal:
        return render(request, "refining/edit_preview.html", {"refusal": refusal, "typed": True})
    return HttpResponse(status=204, headers={"HX-Trigger": "draft-changed"})


def _replaced(request: HttpRequest, draft: Recipe) -> list[Edit]:
    wanted = request.POST.get("replacing")
    return [edit for edit in draft.edits if handle(edit) == wanted] if wanted else []


def _looked_up(draft: Recipe, term: str, about: str) -> dict[str, Any]:
    entry = meaning(draft, term, about)
    return {
        "entry": entry,
        "prior": entry.phrase.value,
        "present": signed(entry.phrase.value),
        "classes": sorted(entry.classes),
        "source": entry.source,
        "classes_of": term,
        "all_classes": CLASSES,
    }
