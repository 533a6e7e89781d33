from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models.functions import Left
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from annotation.batches.sharing import reassign
from annotation.coding.blindness import expose
from annotation.models import Assignment, Member, Review, Role
from annotation.pages import study_view
from annotation.reviews.searching import SearchForm
from annotation.reviews.showing import open_review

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
    assignments, hidden = open_review(member, review)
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
