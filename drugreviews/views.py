from django.contrib.auth.decorators import login_not_required
from django.db import connection
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from annotation.members.actions import memberships
from annotation.pages import signed_in
from annotation.studies.actions import can_create_studies
from annotation.studies.progress import progress


def home(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    places = [(member, progress(member.study)) for member in memberships(user).order_by("-study")]
    return render(request, "home.html", {"places": places, "can_create": can_create_studies(user)})


@login_not_required
def health(request: HttpRequest) -> HttpResponse:
    connection.ensure_connection()
    return HttpResponse("ok", content_type="text/plain")
