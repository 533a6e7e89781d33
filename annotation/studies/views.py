from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from annotation.models import Member, Role
from annotation.pages import refusals_on, signed_in, study_view
from annotation.studies import deleting
from annotation.studies.actions import create_study
from annotation.studies.forms import DeleteStudyForm, NewStudyForm
from annotation.studies.progress import progress


def new_study(request: HttpRequest) -> HttpResponse:
    form = NewStudyForm(request.POST or None)
    form.fields["name"].widget.attrs["autofocus"] = True
    if form.is_valid():
        with refusals_on(form):
            return redirect(create_study(signed_in(request), form.study(), form.scheme()).study)
    return render(request, "studies/new.html", {"form": form})


@study_view(Role.MANAGER)
def delete(request: HttpRequest, member: Member) -> HttpResponse:
    form = DeleteStudyForm(request.POST or None)
    if form.is_valid():
        with refusals_on(form):
            deleting.delete_study(member, form.cleaned_data["name"])
            messages.success(request, f"“{member.study.name}” is deleted.")
            return redirect("home")
    context = {"form": form, "days": deleting.GRACE.days, "progress": progress(member.study)}
    return render(request, "studies/delete.html", context)


@require_POST
def restore(request: HttpRequest, study_id: int) -> HttpResponse:
    study = deleting.restore_study(signed_in(request), study_id)
    messages.success(request, f"“{study.name}” is back, just as it was.")
    return redirect(study)
