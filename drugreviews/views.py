from django.contrib.auth.decorators import login_not_required
from django.db import connection
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from annotation.errors import Forbidden
from annotation.members.actions import memberships
from annotation.pages import signed_in
from annotation.studies.actions import can_create_studies
from annotation.studies.deleting import restorable
from annotation.studies.progress import progress
from drugreviews.demo.loading import load_demo


def home(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    places = [(member, progress(member.study)) for member in memberships(user).order_by("-study")]
    context = {"places": places, "can_create": can_create_studies(user), "deleted": restorable(user)}
    return render(request, "home.html", context)


@require_POST
def demo(request: HttpRequest) -> HttpResponse:
    if not signed_in(request).is_superuser:
        raise Forbidden("Only the site's administrators can load the demo.")
    return redirect(load_demo())


@login_not_required
def health(request: HttpRequest) -> HttpResponse:
    connection.ensure_connection()
    return HttpResponse("ok", content_type="text/plain")
