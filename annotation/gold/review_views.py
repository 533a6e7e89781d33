"""One review: its codings side by side, and its decision."""

from typing import Any

import msgspec
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.html import format_html
from django.views.decorators.http import require_POST

from annotation.clauses import Span, span
from annotation.coding.shown import review_json, scheme_json
from annotation.errors import Refusal
from annotation.gold import deciding, examples, queue
from annotation.gold.comparing import compare, in_blind_order
from annotation.gold.forms import QueueForm
from annotation.gold.settling import Work
from annotation.models import Gold, Member, Review, Role
from annotation.pages import study_view


class Decision(msgspec.Struct):
    clauses: Any
    seen: str
    reason: str = ""
    examples: list[Span] = []


@study_view(Role.ADJUDICATOR)
def next_review(request: HttpRequest, member: Member) -> HttpResponse:
    return redirect(_next_address(request, member, after=0))


@study_view(Role.ADJUDICATOR)
def review(request: HttpRequest, member: Member, review_id: int) -> HttpResponse:
    review = get_object_or_404(member.study.reviews.select_related("gold"), pk=review_id)
    form, work = QueueForm(request.GET, member.study), deciding.show_work(member, review)
    context = {
        "review": review_json(review),
        "review_id": review.pk,
        "names": form.cleaned_data["names"],
        "gold": review.gold,
        "no_example": examples.why_not(review),
    }
    if deciding.is_open(review):
        return render(
            request, "gold/adjudicate.html", context | _to_decide(request, member, review, work, form)
        )
    return render(request, "gold/decision.html", context | _as_decided(review, work, form))


def _to_decide(
    request: HttpRequest, member: Member, review: Review, work: Work, form: QueueForm
) -> dict[str, Any]:
    dispute, earlier = deciding.background(review)
    comparison = compare(review, work, earlier, names=form.cleaned_data["names"])
    setup = {
        "id": review.pk,
        "review": review_json(review),
        "scheme": scheme_json(member.study.scheme_version)["definition"],
        "seen": deciding.standing(review, work),
        "noExample": examples.why_not(review),
        "urls": {
            "decide": reverse("decide", args=[member.study_id, review.pk], query=request.GET),
            "skip": _after(request, member, review),
        },
    }
    return {
        "setup": setup | msgspec.to_builtins(comparison),
        "reopening": dispute and dispute.reopening,
        "earlier": earlier,
        "disputed": any(stretch.disputed for stretch in comparison.stretches),
        "in_other_hands": dispute and not queue.take_in_hand(member, dispute),
        "waiting": queue.disputes(member, form.filters).count(),
        "longest_reason": deciding.LONGEST_REASON,
    }


def _as_decided(review: Review, work: Work, form: QueueForm) -> dict[str, Any]:
    assert review.gold
    shown, methods = set(review.examples.values_list("start", "end")), dict(Gold.Method.choices)
    authors, codings = in_blind_order(review, work, names=form.cleaned_data["names"])
    return {
        "clauses": [
            (clause, methods[clause["meta"]["decision"]], span(clause) in shown)
            for clause in review.gold.clauses
        ],
        "codings": list(zip(authors, (coding.clauses for coding in codings), strict=True)),
        "history": review.decisions.select_related("decided_by", "reopening__by").order_by("-pk"),
    }


@require_POST
@study_view(Role.ADJUDICATOR)
def decide(request: HttpRequest, member: Member, review_id: int) -> HttpResponse:
    try:
        sent = msgspec.json.decode(request.body, type=Decision)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as fault:
        raise Refusal(f"The decision could not be read: {fault}") from None
    review = get_object_or_404(member.study.reviews, pk=review_id)
    deciding.decide(
        member, review.pk, sent.clauses, seen=sent.seen, reason=sent.reason, example_spans=sent.examples
    )
    address = reverse("adjudicate", args=[member.study_id, review.pk])
    messages.success(request, format_html('Your decision is saved as gold. <a href="{}">See it</a>', address))
    return JsonResponse({"next": _after(request, member, review)})


@require_POST
@study_view(Role.ADJUDICATOR)
def reopen(request: HttpRequest, member: Member, review_id: int) -> HttpResponse:
    deciding.reopen(member, review_id, request.POST.get("reason", ""), gold_id=_number(request, "gold"))
    return redirect("adjudicate", member.study_id, review_id)


@require_POST
@study_view(Role.ADJUDICATOR)
def add_example(request: HttpRequest, member: Member, review_id: int) -> HttpResponse:
    examples.add(member, review_id, _number(request, "start"), _number(request, "end"))
    messages.success(request, "That clause is now an example in the codebook.")
    return redirect("adjudicate", member.study_id, review_id)


@require_POST
@study_view(Role.ADJUDICATOR)
def remove_example(request: HttpRequest, member: Member, example_id: int) -> HttpResponse:
    examples.remove(member, example_id)
    messages.success(request, "The example is gone from the codebook. Its review is still gold.")
    return redirect("codebook", member.study_id)


def _number(request: HttpRequest, name: str) -> int:
    try:
        return int(request.POST.get(name, ""))
    except ValueError:
        raise Refusal("The form was incomplete. Reload the page and try again.") from None


def _after(request: HttpRequest, member: Member, review: Review) -> str:
    if review.gold_stale:
        return reverse("stale_decisions", args=[member.study_id])
    return _next_address(request, member, after=review.pk)


def _next_address(request: HttpRequest, member: Member, after: int) -> str:
    """The next review under the same filters, or the queue when there is none."""
    review_id = queue.following(member, QueueForm(request.GET, member.study).filters, after)
    if review_id is None:
        return reverse("adjudication", args=[member.study_id])
    return reverse("adjudicate", args=[member.study_id, review_id], query=request.GET)
