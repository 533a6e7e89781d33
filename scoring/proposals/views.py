import re
from collections.abc import Sequence
from typing import Any, get_args

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from annotation.coding.blindness import expose
from annotation.counting import counted
from annotation.errors import Refusal
from annotation.jobs.workers import alive
from annotation.models import Job, Member, Role, Split, Study
from annotation.pages import study_view
from scoring.models.proposals import InducedLexicon, Mined
from scoring.proposals import deciding, mining
from scoring.proposals.deciding import Listed
from scoring.refining.shelves import Shelves
from scoring.refining.showing import number, what_if
from scoring.refining.wording import describe
from scoring.rules.edits import Edit

PAGE_SIZE = 20
LISTED = 6  # clauses
STATES = get_args(deciding.State)
DECISIONS = {"accept": deciding.accept, "reject": deciding.reject, "reopen": deciding.reopen}


def frame(study: Study, section: str) -> dict[str, Any]:
    """What `proposals/base.html` takes."""
    latest = {job.kind: job for job in study.jobs.filter(kind__in=mining.MINERS).order_by("pk")}
    jobs = [job for job in latest.values() if job.state != Job.State.DONE]
    working = sum(job.unfinished for job in jobs)
    return {
        "section": section,
        "miners": mining.MINERS,
        "sources": mining.SOURCES,
        "source": InducedLexicon.objects.filter(study=study).values_list("source", flat=True).first(),
        "mined": {each.miner: each for each in Mined.objects.filter(study=study).defer("proposals")},
        "jobs": jobs,
        "working": working,
        "no_worker": working and not alive().exists(),
    }


@study_view(Role.MANAGER)
def proposals(request: HttpRequest, member: Member) -> HttpResponse:
    study, miner = member.study, _miner(request)
    context = frame(study, miner)  # first: if a job ends in between, the page still refreshes once more
    state = state if (state := request.GET.get("state", "")) in STATES else "open"
    listed = _listing(study, miner)
    # Pages go by rank, or else deciding on one page would shift unread proposals back from the next.
    after = number(request, "after") or 0
    ahead = [each for each in listed if each.state == state and each.rank > after]
    page = ahead[:PAGE_SIZE]
    context |= {
        "result": context["mined"].get(miner),
        "any": bool(listed),
        "state": state,
        "states": _counts(listed),
        "after": after,
        "next": page[-1].rank if len(ahead) > PAGE_SIZE else None,
        "rows": list(map(_row, page)),
        "ids": _ids(page),
        "has_reviews": study.reviews.filter(split=Split.DEVELOPMENT).exists(),
    }
    return render(request, "proposals/list.html", context)


@require_POST
@study_view(Role.MANAGER)
def mine(request: HttpRequest, member: Member) -> HttpResponse:
    mining.mine(member, request.POST.get("source", "both"))
    return redirect("proposals", member.study_id)


@study_view(Role.MANAGER)
def progress(request: HttpRequest, member: Member) -> HttpResponse:
    """Reloads the page when a miner ends, and until then leaves it alone."""
    context = frame(member.study, "")
    if context["working"] != number(request, "running"):
        return HttpResponse(status=204, headers={"HX-Refresh": "true"})
    return render(request, "proposals/progress.html", context)


@study_view(Role.MANAGER)
def top(request: HttpRequest, member: Member) -> HttpResponse:
    miner = _miner(request)
    listed = [each for each in _listing(member.study, miner) if each.state == "open"]
    chosen = listed[: number(request, "count") or PAGE_SIZE]
    context = {"rows": list(map(_row, chosen)), "ids": _ids(chosen), "miner": miner}
    return render(request, "proposals/top.html", context)


@require_POST
@study_view(Role.MANAGER)
def decide(request: HttpRequest, member: Member) -> HttpResponse:
    decision, ids = request.POST.get("decision", ""), request.POST.get("ids", "").split()
    if decision not in DECISIONS:
        raise Refusal("Choose to accept or to reject.")
    DECISIONS[decision](member, ids)
    first, *_ = deciding.find(member.study, ids)
    if "HX-Request" in request.headers:
        context = {"row": first, "states": _counts(_listing(member.study, first.miner))}
        response = render(request, "proposals/decided.html", context)
        response["HX-Trigger"] = "draft-changed"
        return response
    messages.success(request, f"{decision.capitalize()}ed {counted(len(ids), 'proposal')}.")
    return redirect(f"{reverse('proposals', args=[member.study_id])}?miner={first.miner}")


@require_POST
@study_view(Role.MANAGER)
def tallies(request: HttpRequest, member: Member) -> HttpResponse:
    """What each of a page's proposals would fix and break, on top of the draft as it now is."""
    shelves, effects = Shelves(member.study), {}
    ids = request.POST.get("ids", "").split()[:PAGE_SIZE]
    for each in (each for each in deciding.listing(member.study) if each.proposal.id in ids):
        effect = what_if(member, shelves, shelves.draft, shelves.draft.adding(each.to_add), 0)
        if "job" in effect:
            return render(request, "proposals/tallies.html", effect)
        effects[each.proposal.id] = effect if each.to_add else None
    return render(request, "proposals/tallies.html", {"effects": effects})


@require_POST
@study_view(Role.MANAGER)
def preview(request: HttpRequest, member: Member) -> HttpResponse:
    """The clauses that proposals change: in gold, and for a single proposal where it was mined too."""
    study, shelves = member.study, Shelves(member.study)
    found = deciding.find(study, request.POST.get("ids", "").split())
    old = shelves.draft.without(edit for each in found for edit in each.added)
    new = shelves.draft.adding(edit for each in reversed(found) for edit in each.to_add)
    context = what_if(member, shelves, old, new, LISTED, number(request, "page") or 0)
    examples = found[0].proposal.examples if len(found) == 1 else ()
    reviews = study.reviews.filter(split=Split.DEVELOPMENT).in_bulk(each.review_id for each in examples)
    expose(member, (review.text_key for review in reviews.values()))
    context["examples"] = [
        (review.text[start:end], review.drug) for pk, start, end in examples if (review := reviews.get(pk))
    ]
    return render(request, "proposals/preview.html", context)


def _miner(request: HttpRequest) -> str:
    return miner if (miner := request.GET.get("miner", "")) in mining.MINERS else "lexicon"


def _listing(study: Study, miner: str) -> list[Listed]:
    return [each for each in deciding.listing(study) if each.miner == miner]


def _counts(listed: Sequence[Listed]) -> dict[str, int]:
    return {state: sum(each.state == state for each in listed) for state in STATES}


def _ids(listed: Sequence[Listed]) -> str:
    return " ".join(each.proposal.id for each in listed)


def _row(listed: Listed) -> dict[str, Any]:
    return listed._asdict() | {
        "described": list(map(_described, listed.proposal.edits)),
        "rivals": list(map(_described, listed.rivals)),
    }


def _described(edit: Edit) -> str:
    """With a gap as people would write it: “lose … weight”."""
    return re.sub(r"_\?(?: _\?)+", "…", describe(edit))
