"""Training models, and the list of them."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect, render
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_POST

from annotation.exports.downloads import file_name
from annotation.models import Member, Role
from annotation.pages import refusals_on, study_view
from scoring.learners.catalogue import LEARNERS
from scoring.learning import actions, gold, storing
from scoring.learning.forms import TrainForm
from scoring.learning.waiting import waiting_for

PER_PAGE = 25


@study_view(Role.MANAGER)
def models(request: HttpRequest, member: Member) -> HttpResponse:
    study, form = member.study, TrainForm(request.POST or None)
    if form.is_valid():
        with refusals_on(form):
            actions.train(member, **form.cleaned_data)
            return redirect("models", study.pk)
    context = waiting_for(study, "train") | {
        "form": form,
        "neural_installed": LEARNERS["neural"].installed,
        "gold": gold.development_gold(study).count(),
        "shortage": gold.shortage(study),
        "mark": gold.mark(study),
        "newest": list(storing.newest(study).values()),
        "compared": set(study.entrants.filter(ready=True).values_list("version", flat=True)),
        "page": Paginator(storing.ready_models(study), PER_PAGE).get_page(request.GET.get("page")),
    }
    return render(request, "learning/models.html", context)


@study_view(Role.MANAGER)
def download(request: HttpRequest, member: Member, model_id: int) -> StreamingHttpResponse:
    model, pieces = actions.download(member, model_id)
    suffix = "json" if model.learner == storing.BOUNDARIES else "safetensors"
    name = file_name(f"{member.study.name} {model.learner} {model.number}", suffix)
    headers = {"Content-Disposition": content_disposition_header(True, name), "Content-Length": model.size}
    return StreamingHttpResponse(pieces, content_type="application/octet-stream", headers=headers)


@require_POST
@study_view(Role.MANAGER)
def delete(request: HttpRequest, member: Member, model_id: int) -> HttpResponse:
    messages.success(request, f"“{actions.delete(member, model_id)}” is deleted.")
    return redirect("models", member.study_id)
