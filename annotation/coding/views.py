"""The coder's pages, and the calls that the editor makes."""

from collections.abc import Callable
from typing import Any, TypeVar

import msgspec
from django.contrib import messages
from django.core.paginator import Paginator
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, render
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.crypto import salted_hmac
from django.views.decorators.http import require_POST

from annotation.coding import actions
from annotation.coding.claims import claim, claim_beside_others
from annotation.coding.shown import finished, scheme_json, task_json
from annotation.coding.waiting import why_empty
from annotation.errors import Forbidden, Refusal
from annotation.gold.examples import shown_to
from annotation.models import Assignment, Member, Role
from annotation.pages import study_view

Body = TypeVar("Body", bound=actions.Call)
State = Assignment.State
PAGE_SIZE = 25


@study_view(Role.CODER)
def code(request: HttpRequest, member: Member) -> HttpResponse:
    return _editor_page(request, member, _queue(member, claim(member)) | {"queue": True}, finished(member))


@study_view(Role.CODER)
def revise(request: HttpRequest, member: Member, assignment_id: int) -> HttpResponse:
    opened = member.assignments.exclude(state=State.RESERVED).exclude(purpose=Assignment.Purpose.TRAINING)
    assignment = get_object_or_404(opened, pk=assignment_id)
    if (
        not assignment.independent_id
        and member.exposures.filter(text_key=assignment.review.text_key).exists()
    ):
        messages.warning(
            request, "You have seen labels for this review. Your coding is kept, but will not count."
        )
    version = member.study.scheme_version
    setup = {"queue": False, "scheme": scheme_json(version), "tasks": [task_json(assignment, version.scheme)]}
    return _editor_page(request, member, setup, finished(member).filter(pk__lt=assignment_id))


def _editor_page(
    request: HttpRequest, member: Member, setup: dict[str, Any], earlier: QuerySet[Assignment]
) -> HttpResponse:
    code_url, codings_url = (reverse(name, args=[member.study_id]) for name in ("code", "my_codings"))
    then = code_url if setup["queue"] or request.GET.get("then") == "code" else codings_url
    setup |= {
        # Ids alone would be alike in two installations that are served at one address in turn.
        "owner": salted_hmac("outbox", f"{member.pk} {member.joined_at}", secret="outbox").hexdigest()[:20],
        "coder": member.pk,
        "urls": {"code": code_url, "codings": codings_url, "signIn": reverse("sign_in"), "then": then},
        "previous": earlier.values_list("pk", flat=True).first(),
        "schemeLastUsed": member.codings.order_by("pk").values_list("scheme_version", flat=True).last(),
    }
    return render(request, "coding/code.html", {"setup": setup})


@study_view(Role.CODER)
def my_codings(request: HttpRequest, member: Member) -> HttpResponse:
    mine = finished(member)
    if words := request.GET.get("q", "").replace("\0", "").strip():
        mine = mine.filter(review__text__icontains=words)
    page = Paginator(mine.values_list("pk", flat=True), PAGE_SIZE).get_page(request.GET.get("page"))
    rows = Assignment.objects.filter(pk__in=list(page)).select_related("review", "latest").order_by("-pk")
    return render(request, "coding/my_codings.html", {"page": page, "assignments": rows, "words": words})


@require_POST
@study_view(Role.CODER)
def codebook_examples(request: HttpRequest, member: Member) -> HttpResponse:
    html = render_to_string("coding/examples.html", {"examples": shown_to(member)}, request)
    return JsonResponse({"html": html})


@require_POST
@study_view(Role.CODER)
def next_reviews(request: HttpRequest, member: Member) -> HttpResponse:
    call = _body(request, member, actions.Call)
    return JsonResponse(_queue(member, claim(member), call.scheme))


@require_POST
@study_view(Role.CODER)
def save(
    request: HttpRequest,
    member: Member,
    assignment_id: int,
    action: Callable[[Member, int, Any], Assignment],
    kind: type[actions.Work],
) -> HttpResponse:
    """With `?more`, the answer also brings the next reviews, which saves a round trip and a write to disk."""
    work = _body(request, member, kind)
    with transaction.atomic():
        assignment = action(member, assignment_id, work)
        if kind is actions.Submission and assignment.purpose == Assignment.Purpose.TRAINING:
            feedback = reverse("training_feedback", args=[member.study_id, assignment.review_id])
            return JsonResponse({"then": feedback})
        if "more" not in request.GET:
            return JsonResponse({})
        held = claim_beside_others(member)
    return JsonResponse(_queue(member, held or claim(member), work.scheme))


def _body(request: HttpRequest, member: Member, kind: type[Body]) -> Body:
    try:
        body = msgspec.json.decode(request.body, type=kind)
    except (msgspec.DecodeError, RecursionError, UnicodeError) as fault:
        raise Refusal(f"The request could not be read: {fault}.") from None
    if body.coder != member.pk:
        raise Forbidden("Someone else has signed in on this browser.")
    return body


def _queue(member: Member, held: list[Assignment], scheme_held: int | None = None) -> dict[str, Any]:
    version = member.study.scheme_version
    tasks = [task_json(assignment, version.scheme) for assignment in held]
    return {
        "tasks": tasks,
        "done": finished(member, [State.SUBMITTED]).count(),
        "empty": None if tasks else _why_empty(member),
        "scheme": None if version.pk == scheme_held else scheme_json(version),
    }


def _why_empty(member: Member) -> dict[str, Any]:
    why = why_empty(member)
    link = why.link_name and {"text": why.link_text, "url": reverse(why.link_name, args=[member.study_id])}
    return {"title": why.title, "reason": why.reason, "wait": why.wait, "link": link or None}
