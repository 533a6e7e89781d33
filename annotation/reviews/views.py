from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models.functions import Left
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from annotation.batches.sharing import reassign
from annotation.coding.blindness import expose
from annotation.coding.routing import unseen_by
from annotation.models import Assignment, Member, Review, Role, Stage
from annotation.pages import study_view
from annotation.reviews.searching import SearchForm

PER_PAGE = 50
OPENING = 200  # characters


@study_view(Role.MANAGER)
def reviews(request: HttpRequest, member: Member) -> HttpResponse:
    form = SearchForm(member.study, request.GET)
    page = Paginator(form.review_ids(), PER_PAGE).get_page(request.GET.get("page"))
    rows = Review.objects.filter(pk__in=list(page)).only("drug", "condition", "stage").order_by("pk")
    context = {"form": form, "page": page, "reviews": rows.annotate(opening=Left("text", OPENING + 1))}
    return render(request, "reviews/list.html", context | {"opening": OPENING})


@study_view(Role.MANAGER)
def review(request: HttpRequest, member: Member, review_id: int) -> HttpResponse:
    review = get_object_or_404(member.study.reviews.select_related("batch", "gold__decided_by"), pk=review_id)
    if request.method == "POST":
        expose(member, [review.text_key])
        return redirect("review", member.study_id, review.pk)
    work = review.assignments.filter(purpose=Assignment.Purpose.WORK).exclude(state=Assignment.State.RELEASED)
    assignments = list(work.select_related("coder", "latest__scheme_version").order_by("pk"))
    telling = bool(
        review.gold
        or review.rating is not None
        or review.extra
        or any(each.latest and each.coder != member for each in assignments)
    )
    hidden = telling and _could_code(member, review)
    if telling and not hidden:
        expose(member, [review.text_key])
    context = {
        "review": review,
        "assignments": assignments,
        "hidden": hidden,
        "columns": list(review.extra.items()),
    }
    return render(request, "reviews/review.html", context)


@require_POST
@study_view(Role.MANAGER)
def undo_skips(request: HttpRequest, member: Member, review_id: int) -> HttpResponse:
    review = get_object_or_404(member.study.reviews, pk=review_id)
    reassign(member, review.assignments.filter(state=Assignment.State.SKIPPED))
    messages.success(request, "Those who skipped this review can be offered it again.")
    return redirect("review", member.study_id, review.pk)


def _could_code(member: Member, review: Review) -> bool:
    """Whether they might yet code this text blind: as a first coder, to break a tie, or to revise."""
    copies = unseen_by(member, member.study.reviews.filter(text_key=review.text_key))
    standing = list(copies.values_list("stage", "completed_at", "open_seats"))
    queued = [(done, seats) for stage, done, seats in standing if stage != Stage.POOL]
    if not queued:
        return bool(standing)
    held = member.assignments.filter(review__text_key=review.text_key, expires_at__isnull=False)
    return any(seats or not done for done, seats in queued) or held.exists()
