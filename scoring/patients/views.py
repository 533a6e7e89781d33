from typing import Any

from django.core.paginator import Paginator
from django.db.models import Count, Q, Sum
from django.http import Http404, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_GET, require_POST
from django_htmx.http import HttpResponseClientRefresh

from annotation.errors import Refusal
from annotation.exports.downloads import download, file_name
from annotation.jobs.workers import alive
from annotation.models import Member, Role, Study
from annotation.pages import study_view
from scoring.models.patients import Digest
from scoring.patients import actions, charts, downloads, passages
from scoring.patients.accuracy import accuracy_of
from scoring.patients.selection import FEWEST_REVIEWS, SOURCES, Selection
from scoring.patients.topics import EVERYTHING

DRUGS_PER_PAGE = 20
FEW_ROWS, MANY_ROWS = 10, 40
SOURCE_TITLES = {"": "All reviews", "gold": "Gold only", "scorer": "Scorer only"}


@require_GET
@study_view(Role.MANAGER)
def drugs(request: HttpRequest, member: Member) -> HttpResponse:
    study = member.study
    if not actions.applies(study.scheme) or not study.reviews.exists():
        return render(request, "patients/empty.html", {"applies": actions.applies(study.scheme)})
    if not study.digests.exists():
        actions.ask_for_figures(member)
    if (digest := actions.latest(study)) is None:
        return render(request, "patients/empty.html", {"applies": True, "waiting": True} | _work(study))
    found = digest.drugs.filter(reviews__gte=FEWEST_REVIEWS).order_by("-reviews", "pk")
    if words := request.GET.get("q", "").replace("\0", "").strip():
        found = found.filter(Q(generic__icontains=words) | Q(names__icontains=words))
    page = Paginator(found, DRUGS_PER_PAGE).get_page(request.GET.get("page"))
    few = Q(reviews__lt=FEWEST_REVIEWS)
    context = {
        "page": page,
        "lines": [charts.opinion(study.scheme, Selection(study, drug)) for drug in page],
        "polarities": actions.questions(study.scheme)[1].labels,
        "few": digest.drugs.filter(few).aggregate(drugs=Count("pk"), texts=Sum("reviews")),
    }
    return render(request, "patients/drugs.html", context | _about(digest))


@require_GET
@study_view(Role.MANAGER)
def drug(request: HttpRequest, member: Member) -> HttpResponse:
    digest, chosen = _chosen(request, member.study)
    others = (
        digest.drugs.filter(reviews__gte=FEWEST_REVIEWS)
        .exclude(pk=chosen[0].drug.pk)
        .only("generic", "names", "digest")
    )
    most = MANY_ROWS if "more" in request.GET else FEW_ROWS
    context = {
        "drugs": chosen,
        "charts": charts.charts(member.study.scheme, chosen, most),
        "others": sorted((each.title, each.generic) for each in others if each.generic),
        "sources": {
            source: title
            for source, title in SOURCE_TITLES.items()
            if all(each.offers(source) for each in chosen)
        },
        "fewest_mentions": charts.FEWEST_MENTIONS,
    }
    return render(request, "patients/drug.html", context | _about(digest))


@require_GET
@study_view(Role.MANAGER)
def chart_file(request: HttpRequest, member: Member, name: str, format: str) -> HttpResponseBase:
    digest, chosen = _chosen(request, member.study)
    most = None if format == "csv" else MANY_ROWS if "more" in request.GET else FEW_ROWS
    if (chart := charts.charts(member.study.scheme, chosen, most).get(name)) is None:
        raise Http404
    title = " ".join([*(each.drug.title[:40] for each in chosen), name, chosen[0].source])
    notes = downloads.notes(digest, chosen)
    if format == "csv":
        return download(downloads.as_csv(chart, notes), title, "csv")
    disposition = content_disposition_header(True, file_name(title, "svg"))
    picture = downloads.as_svg(chart, chosen, notes)
    return HttpResponse(picture, "image/svg+xml", headers={"Content-Disposition": disposition})


@study_view(Role.MANAGER)
def clauses(request: HttpRequest, member: Member) -> HttpResponse:
    digest, (chosen, *_) = _chosen(request, member.study)
    choice, topic = f"sees uncoded {member.study_id}", request.GET.get("topic", EVERYTHING)
    if request.method == "POST":
        request.session[choice] = request.POST.get("uncoded") == "yes"
        return redirect(chosen.link(topic))
    if topic not in chosen.totals or (heading := passages.heading(member.study.scheme, topic)) is None:
        return redirect(chosen.url)  # as from a link that was kept while the figures changed
    uncoded = request.session.get(choice, False)
    found = passages.find(member, chosen, topic, request.GET.get("page"), uncoded=uncoded)
    context = {"drugs": [chosen], "heading": heading, "sums": chosen.totals[topic], "uncoded": uncoded}
    return render(request, "patients/clauses.html", context | found._asdict() | _about(digest))


@require_POST
@study_view(Role.MANAGER)
def update(request: HttpRequest, member: Member) -> HttpResponse:
    actions.ask_for_figures(member)
    return redirect("patients", member.study_id)


@require_GET
@study_view(Role.MANAGER)
def progress(request: HttpRequest, member: Member) -> HttpResponse:
    work = _work(member.study)
    return render(request, "patients/progress.html", work) if work else HttpResponseClientRefresh()


def _chosen(request: HttpRequest, study: Study) -> tuple[Digest, list[Selection]]:
    """The drug in the address, and the one to set beside it, if any."""
    first, second, source = (request.GET.get(key, "") for key in ("drug", "with", "source"))
    if (digest := actions.latest(study)) is None or source not in SOURCES or "\0" in first + second:
        raise Http404
    generics = [first, second] if second and second != first else [first]
    chosen = [Selection(study, get_object_or_404(digest.drugs, generic=each), source) for each in generics]
    for each in chosen:
        if not each.offers(source):
            raise Refusal(
                f"“{each.drug.title}” has too few reviews for these figures, which could give one "
                f"review’s labels away. They need {FEWEST_REVIEWS} or more."
            )
    return digest, chosen


def _about(digest: Digest) -> dict[str, Any]:
    return _work(digest.study) | {
        "digest": digest,
        "accuracy": accuracy_of(digest),
        "changes": actions.changes_since(digest),
        "fewest": FEWEST_REVIEWS,
    }


def _work(study: Study) -> dict[str, Any]:
    """Empty unless new figures are being made."""
    if not study.digests.filter(finished=False).exists():
        return {}
    return {
        "job": study.jobs.filter(kind=actions.JOB).order_by("pk").last(),
        "no_worker": not alive().exists(),
    }
