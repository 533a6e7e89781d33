"""The lists of reviews that are waiting, stale and decided. They show no labels."""

from typing import Any

from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from annotation.gold import queue, small_teams, topics
from annotation.gold.forms import QueueForm
from annotation.models import Dispute, Gold, Member, Review, Role, Stage
from annotation.pages import study_view

PAGE_SIZE = 25


@study_view(Role.ADJUDICATOR)
def waiting(request: HttpRequest, member: Member) -> HttpResponse:
    study, form = member.study, QueueForm(request.GET, member.study)
    page = _page(request, queue.disputes(member, form.filters))
    disputes = queue.listed(member, Dispute.objects.filter(pk__in=list(page)), form.filters)
    kinds, filtered = topics.kinds(study.scheme), form.filters != queue.Filters()
    count = queue.disputes(member, queue.Filters()).count() if filtered else page.paginator.count
    ties = queue.disputes(member, queue.Filters(ties=True)).count()
    context = {
        "form": form,
        "page": page,
        "rows": [(dispute.review, topics.named(dispute.topics, kinds)) for dispute in disputes],
        "filtered": filtered,
        "waiting": count,
        "ties": ties,
        "own": study.disputes.count() - count - ties,
        "stale": queue.decided(member).filter(gold_stale=True).count(),
        "being_coded": study.reviews.filter(stage=Stage.CODING).exists(),
    }
    if member.can_manage and not count:
        short = small_teams.short_of_coders(study).count()
        stuck = short or context["own"]
        context |= {"short": short, "fitting": small_teams.fitting_settings(study) if stuck else None}
    return render(request, "gold/waiting.html", context)


@study_view(Role.ADJUDICATOR)
def decided(request: HttpRequest, member: Member, stale: bool = False) -> HttpResponse:
    reviews, method = queue.decided(member), request.GET.get("method", "")
    stale_ones = reviews.filter(gold_stale=True)
    if method in Gold.Method:
        reviews = reviews.filter(gold__method=method)
    page = _page(request, (stale_ones if stale else reviews).order_by("-gold_id"))
    rows = Review.objects.filter(pk__in=list(page)).select_related("gold__decided_by").defer("gold__clauses")
    context = {
        "page": page,
        "rows": rows.order_by("-gold_id"),
        "only_stale": stale,
        "methods": Gold.Method.choices,
        "method": method,
        "waiting": queue.disputes(member, queue.Filters()).count(),
        "stale": stale_ones.count(),
    }
    return render(request, "gold/decided.html", context)


def _page(request: HttpRequest, rows: QuerySet[Any]) -> Page[int]:
    """A page of ids: skipping over those is far quicker than skipping over whole reviews."""
    return Paginator(rows.values_list("pk", flat=True), PAGE_SIZE).get_page(request.GET.get("page"))
