from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from annotation.models import Member, Role
from annotation.pages import refusals_on, signed_in, study_view
from annotation.studies.actions import create_study
from annotation.studies.forms import NewStudyForm
from annotation.studies.progress import progress


def new_study(request: HttpRequest) -> HttpResponse:
    form = NewStudyForm(request.POST or None)
    if form.is_valid():
        with refusals_on(form):
            return redirect(create_study(signed_in(request), form.study(), form.scheme()).study)
    return render(request, "studies/new.html", {"form": form})


@study_view(Role.CODER)
def overview(request: HttpRequest, member: Member) -> HttpResponse:
    return render(request, "studies/overview.html", {"progress": progress(member.study)})
