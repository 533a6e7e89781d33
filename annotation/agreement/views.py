from collections.abc import Sequence

from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from annotation.agreement import passages, tabs
from annotation.keeping import Kept
from annotation.models import Member, Role
from annotation.pages import study_view

PER_PAGE = 25


@study_view(Role.ADJUDICATOR)
def page(
    request: HttpRequest, member: Member, figures: Kept, tab: str, choices: Sequence[str] = ()
) -> HttpResponse:
    latest = figures.latest(
        member.study, {name: request.GET[name] for name in choices if name in request.GET}
    )
    if latest.value is None and not latest.missing:
        raise Http404
    context = {"tab": tab, "latest": latest}
    if latest.value and (listed := latest.value.get("listed")):
        shown = Paginator(listed, PER_PAGE).get_page(request.GET.get("page"))
        if figures is tabs.boundaries:
            found = passages.split_differently(member, list(shown))
        else:
            found = passages.labelled(member, list(shown), latest.value["pair"])
        context |= {"page": shown, "passages": found}
    return render(request, "agreement/page.html", context)


@study_view(Role.ADJUDICATOR)
def overview_card(request: HttpRequest, member: Member) -> HttpResponse:
    return render(
        request, "parts/kept_fragment.html", {"latest": tabs.overview_card.latest(member.study, {})}
    )
