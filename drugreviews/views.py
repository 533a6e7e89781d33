import sys

from django.contrib.auth.decorators import login_not_required
from django.db import connection
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.views import defaults
from django.views.decorators.http import require_POST

from annotation.errors import Forbidden
from annotation.members.actions import memberships
from annotation.outages import outage
from annotation.pages import signed_in
from annotation.studies.actions import can_create_studies
from annotation.studies.deleting import restorable
from annotation.studies.progress import progress
from drugreviews.demo.loading import load_demo
from drugreviews.middleware import from_script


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
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1")
    return HttpResponse("ok", content_type="text/plain")


def server_error(request: HttpRequest) -> HttpResponse:
    """Names a full disk or a lost database, wherever in the request it struck."""
    error = sys.exception()
    if not (reason := error and outage(error)):
        return defaults.server_error(request)
    if from_script(request) or request.path.startswith("/api/"):
        return JsonResponse({"error": reason}, status=503)
    # Without the request, the page needs no database.
    return HttpResponse(render_to_string("refusal.html", {"reason": reason}), status=503)
