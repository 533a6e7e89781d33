"""One review: its codings side by side, and its decision."""

from typing import Any

import msgspec
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.html import format_html
from django.views.decorators.http import require_POST

from annotation.clauses import Span
from annotation.coding.blindness import expose
from annotation.errors import Refusal
from annotation.gold import deciding, examples, queue
from annotation.gold.comparing import compare
from annotation.gold.forms import QueueForm
from annotation.gold.settling import work_on
from annotation.models import Dispute, Member, Review, Role, Stage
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
    deciding.require_impartial(member, review)
    if review.stage not in (Stage.DISPUTED, Stage.GOLD):
        raise Refusal("This review does not have all its codings yet, so they cannot be shown.")
    expose(member, [review.text_key])

    form, work = QueueForm(request.GET, member.study), work_on([review.pk])[review.pk]
    dispute = Dispute.objects.select_related("reopening__gold", "reopening__by").filter(review=review).first()
    reopening = dispute.reopening if dispute else None
    earlier = reopening.gold if reopening else review.gold
    names = form.cleaned_data["names"]
    stretches = compare(review, work, earlier, names=names)
    context = {
        # Only what an adjudicator may see, so that no template can show more.
        "review": {name: getattr(review, name) for name in ("pk", "text", "drug", "condition")},
        "stretches": stretches,
        "names": names,
        "gold": review.gold,
        "history": review.decisions.select_related("decided_by", "reopening__by").order_by("-pk"),
        "no_example": examples.why_not(review),
        "draft_key": f"adjudication:{member.pk}:{review.key}",
    }
    if not deciding.is_open(review):
        shown = set(review.examples.values_list("start", "end"))
        clauses = review.gold.clauses if review.gold else []
        context["clauses"] = [(clause, (clause["start"], clause["end"]) in shown) for clause in clauses]
        return render(request, "gold/decision.html", context)

    context |= {
        "reopening": reopening,
        "in_other_hands": dispute and not queue.take_in_hand(member, dispute),
        "left": queue.disputes(member, form.filters).count(),
        "skip": _after(request, member, review),
        "longest_reason": deciding.LONGEST_REASON,
        "data": {
            "stretches": msgspec.to_builtins(stretches),
            "seen": deciding.standing(review, work),
        },
    }
    return render(request, "gold/adjudicate.html", context)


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
