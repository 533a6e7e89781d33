"""Loading drug files, mining, and each method's figures."""

from typing import Any

import msgspec
from django.contrib import messages
from django.core.files.uploadedfile import UploadedFile
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from annotation.counting import counted
from annotation.errors import Refusal
from annotation.files.sources import check_size, of_blocks
from annotation.jobs.workers import alive
from annotation.models import Member, Role, Study
from annotation.models.jobs import UNFINISHED
from annotation.pages import study_view
from scoring.facts import actions
from scoring.indirect.combinations import COMBINATIONS
from scoring.indirect.listing import SIDER_EFFECTS, SIDER_NAMES, SIDER_USES
from scoring.indirect.results import Results
from scoring.models.facts import Base, DrugFact, FactMining

ADVICE = {
    "opinions_first": "Patients know best what an effect meant to them. Labels fill the gaps.",
    "labels_first": "Labels are checked by regulators. Reviews fill the gaps.",
    "agreeing": "No answer where the two disagree: fewer answers, and usually the surest.",
}


def state(study: Study) -> dict[str, Any]:
    """What every page of drug facts shows."""
    jobs = study.jobs.filter(kind__in=["facts", "drug_labels"]).order_by("-pk")
    job = jobs.filter(state__in=UNFINISHED).first() or jobs.first()
    return {
        "mining": FactMining.objects.filter(study=study).first() or FactMining(study=study),
        "job": job,
        "no_worker": job and job.unfinished and not alive().exists(),
    }


@study_view(Role.MANAGER)
def facts(request: HttpRequest, member: Member) -> HttpResponse:
    study = member.study
    if request.method == "POST":
        loaded = [_load(request, member, upload) for upload in request.FILES.getlist("files")]
        if any(loaded):
            messages.success(request, f"Loaded {counted(sum(loaded), 'file')}.")
        if not request.FILES:
            messages.error(request, "Choose a file to load.")
        return redirect("facts", study.pk)
    files = list(study.drug_files.defer("listings").order_by("pk"))
    kinds = {file.kind for file in files}
    counts = dict(DrugFact.objects.filter(study=study).values_list("base").annotate(count=Count("*")))
    context = {
        "files": files,
        "lacks_names": bool(kinds & {SIDER_EFFECTS, SIDER_USES}) and SIDER_NAMES not in kinds,
        "drugs": study.drugs.aggregate(all=Count("pk"), labelled=Count("pk", filter=Q(labelled=True))),
        "counts": {base: counts.get(base, 0) for base in Base.values},
        "concepts": study.ambiguous_concepts.filter(Q(positive__gt=0) | Q(negative__gt=0)).count(),
    }
    return render(request, "facts/sources.html", state(study) | context)


def _load(request: HttpRequest, member: Member, upload: UploadedFile) -> bool:
    """One bad file does not stop the others."""

    def read_at(count: int, offset: int) -> bytes:
        upload.seek(offset)
        return upload.read(count)

    try:
        check_size(size := upload.size or 0)
        actions.load_file(member, of_blocks(upload.name or "upload", size, read_at))
    except Refusal as refusal:
        messages.error(request, f"“{upload.name}” was not loaded. {refusal}")
        return False
    return True


@study_view(Role.MANAGER)
@require_POST
def remove_file(request: HttpRequest, member: Member, file_id: int) -> HttpResponse:
    actions.remove_file(member, file_id)
    return redirect("facts", member.study_id)


@study_view(Role.MANAGER)
@require_POST
def mine(request: HttpRequest, member: Member) -> HttpResponse:
    actions.mine(member)
    return redirect("facts", member.study_id)


@study_view(Role.MANAGER)
def progress(request: HttpRequest, member: Member) -> HttpResponse:
    context = state(member.study) | {"polled": True}
    return render(request, "facts/progress.html", context)


@study_view(Role.MANAGER)
def methods(request: HttpRequest, member: Member) -> HttpResponse:
    if request.method == "POST":
        actions.choose_combination(member, request.POST.get("combination", ""))
        messages.success(request, "Saved. Proposals from drug facts follow this choice.")
        return redirect("fact_methods", member.study_id)
    context = state(member.study)
    context["results"] = msgspec.convert(context["mining"].results, Results)
    context["ways"] = [(way, title, ADVICE[way]) for way, title in COMBINATIONS.items()]
    context["chosen"] = COMBINATIONS[context["mining"].combination]
    return render(request, "facts/methods.html", context)
