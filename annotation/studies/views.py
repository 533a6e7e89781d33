from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from annotation.pages import refusals_on, signed_in
from annotation.studies.actions import create_study
from annotation.studies.forms import NewStudyForm


def new_study(request: HttpRequest) -> HttpResponse:
    form = NewStudyForm(request.POST or None)
    if form.is_valid():
        with refusals_on(form):
            return redirect(create_study(signed_in(request), form.study(), form.scheme()).study)
    return render(request, "studies/new.html", {"form": form})
