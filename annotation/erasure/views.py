from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from annotation.erasure import actions
from annotation.models import Coding, Member, Role
from annotation.pages import study_view


@study_view(Role.MANAGER)
def erase(request: HttpRequest, member: Member, review_id: int) -> HttpResponse:
    review = get_object_or_404(member.study.reviews, pk=review_id)
    if request.method == "POST":
        erased = actions.erase(member, review.pk)
        what = "The review is" if erased == 1 else f"All {erased:,} copies of the review are"
        messages.success(request, f"{what} erased. The audit log has the record.")
        return redirect("reviews", member.study_id)
    copies = actions.copies_of(review)
    context = {
        "review": review,
        "copies": copies.count() - 1,
        "codings": Coding.objects.filter(review__in=copies).count(),
        "has_releases": member.study.releases.exists(),
    }
    return render(request, "erasure/confirm.html", context)
