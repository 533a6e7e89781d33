from uuid import UUID

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from annotation.exports.downloads import download
from annotation.files.sources import check_size
from annotation.imports import reports, uploads
from annotation.imports.forms import UploadForm
from annotation.models import Member, Role, Stage
from annotation.models.imports import Upload
from annotation.pages import refusals_on, study_view


@study_view(Role.MANAGER)
def upload(request: HttpRequest, member: Member) -> HttpResponse:
    form = UploadForm(request.POST, request.FILES) if request.method == "POST" else UploadForm()
    if form.is_valid():
        with refusals_on(form):
            file = form.cleaned_data["file"]
            check_size(file.size)
            kept = uploads.keep(member, file.name, file.chunks())
            return redirect("import_preview", member.study_id, kept.token)
    imports = Paginator(member.study.imports.select_related("by").order_by("-pk"), 20)
    return render(
        request, "imports/upload.html", {"form": form, "page": imports.get_page(request.GET.get("page"))}
    )


@require_POST
@study_view(Role.MANAGER)
def discard(request: HttpRequest, member: Member, token: UUID) -> HttpResponse:
    kept = Upload.objects.filter(by=member, token=token).first()
    if kept and not kept.is_being_imported:
        uploads.discard(kept)
    return redirect("import", member.study_id)


@study_view(Role.MANAGER)
def report(request: HttpRequest, member: Member, import_id: int) -> HttpResponse:
    shown = get_object_or_404(member.study.imports, pk=import_id)
    skipped = [
        (
            reason,
            count,
            shown.skipped_rows.filter(reason=reason).order_by("pk").values_list("place", flat=True)[:5],
        )
        for reason, count in shown.skipped.items()
    ]
    to_code = member.study.reviews.filter(stage=Stage.CODING).exists()
    notes = list(map(reports.for_page, shown.notes))
    context = {"report": shown, "notes": notes, "skipped": skipped, "to_code": to_code}
    if not shown.finished and (job := shown.job):
        waiting = Upload.objects.filter(report=shown, by=member).first()
        context |= {"job": job, "error": reports.for_page(job.error), "upload": waiting}
    return render(request, "imports/report.html", context)


@study_view(Role.MANAGER)
def skipped_rows(request: HttpRequest, member: Member, import_id: int) -> StreamingHttpResponse:
    shown = get_object_or_404(member.study.imports, pk=import_id)
    return download(reports.skipped_csv(member, shown), f"{shown.file_name} skipped", "csv")
