from django.core.paginator import Paginator
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from annotation.coding.blindness import expose
from annotation.exports.downloads import file_name
from annotation.exports.snapshots import What, awaiting_adjudication, measure
from annotation.models import Member, Role
from annotation.pages import refusals_on, study_view
from annotation.releases.comparing import compare
from annotation.releases.files import archive
from annotation.releases.forms import ReleaseForm
from annotation.releases.making import HalfAdjudicated, make_release

CHANGES_A_PAGE = 25
FILTERS_AND_SAMPLE = {"split", "drugs", "conditions", "batches", "methods", "balance", "per_label", "seed"}


@study_view(Role.MANAGER)
def releases(request: HttpRequest, member: Member) -> HttpResponse:
    context = {
        "releases": member.study.releases.order_by("-pk"),
        "gold": measure(member.study, What.GOLD)["rows"],
    }
    return render(request, "releases/list.html", context)


@study_view(Role.MANAGER)
def new(request: HttpRequest, member: Member) -> HttpResponse:
    form, needs_override = ReleaseForm(member.study, request.POST or None), None
    if form.is_valid():
        asked = form.cleaned_data
        with refusals_on(form):
            try:
                words = {"description": asked["description"], "override": asked["override"]}
                return redirect(make_release(member, asked["name"], form.options(), **words))
            except HalfAdjudicated as refusal:
                needs_override = refusal
    context = {
        "form": form,
        "gold": measure(member.study, What.GOLD)["rows"],
        "awaiting": awaiting_adjudication(member.study),
        "needs_override": needs_override,
        "narrowed": form.is_bound and FILTERS_AND_SAMPLE.intersection(form.changed_data),
    }
    return render(request, "releases/new.html", context)


@study_view(Role.MANAGER)
def release(request: HttpRequest, member: Member, release_id: int) -> HttpResponse:
    shown = get_object_or_404(member.study.releases, pk=release_id)
    sections = [
        section
        | {
            "head": zip(section["head"], section["numeric"], strict=True),
            "rows": [zip(row, section["numeric"], strict=True) for row in section["rows"]],
        }
        for section in shown.card["sections"]
    ]
    return render(request, "releases/release.html", {"release": shown, "sections": sections})


@require_POST  # a download of labels keeps its reader from coding those reviews
@study_view(Role.MANAGER)
def download(request: HttpRequest, member: Member, release_id: int) -> FileResponse:
    asked = get_object_or_404(member.study.releases, pk=release_id)
    name = file_name(f"{asked.card['study']} {asked.name}", "zip")
    return FileResponse(archive(member, asked), as_attachment=True, filename=name)


@study_view(Role.MANAGER)
def comparison(request: HttpRequest, member: Member) -> HttpResponse:
    ids = [request.GET.get(side, "") for side in ("before", "after")]
    if not all(id.isdecimal() and len(id) < 18 for id in ids):
        raise Http404
    before, after = (get_object_or_404(member.study.releases, pk=id) for id in ids)
    compared = compare(before, after)
    page = Paginator(compared.changes, CHANGES_A_PAGE).get_page(request.GET.get("page"))
    shown = {each.key: each for each in member.study.reviews.filter(key__in=[key for key, _ in page])}
    expose(member, (review.text_key for review in shown.values()))
    changes = [(shown[key], segments) for key, segments in page]
    context = {"before": before, "after": after, "compared": compared, "page": page, "changes": changes}
    return render(request, "releases/comparison.html", context)
