from collections import Counter
from itertools import islice
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.core.paginator import Paginator
from django.forms import Form
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from annotation.errors import Refusal
from annotation.exports.downloads import download
from annotation.files.columns import guess_columns
from annotation.files.reviews import Record, open_reviews, read_rows
from annotation.files.rows import Table
from annotation.imports import reports
from annotation.imports.codings import import_codings
from annotation.imports.forms import CodingsForm, ColumnsForm, UploadForm
from annotation.imports.reading import holds_codings, read_codings_file, read_review_file
from annotation.imports.reviews import import_reviews
from annotation.imports.uploads import Upload
from annotation.models import Import, Member, Role, Stage
from annotation.pages import refusals_on, study_view

REVIEWS_SHOWN = 4


@study_view(Role.MANAGER)
def upload(request: HttpRequest, member: Member) -> HttpResponse:
    form = UploadForm(request.POST, request.FILES) if request.method == "POST" else UploadForm()
    if form.is_valid():
        with refusals_on(form):
            kept = Upload.keep(member, form.cleaned_data["file"])
            return redirect("import_preview", member.study_id, kept.token)
    imports = Paginator(member.study.imports.select_related("by").order_by("-pk"), 20)
    return render(
        request, "imports/upload.html", {"form": form, "page": imports.get_page(request.GET.get("page"))}
    )


@study_view(Role.MANAGER)
def preview(request: HttpRequest, member: Member, token: UUID) -> HttpResponse:
    kept = Upload(member, token)
    if not kept.path.exists():
        messages.info(request, "That upload has been imported or discarded.")
        return redirect("import", member.study_id)
    name = kept.name
    try:
        table = open_reviews(kept.path, request.GET.get("sheet", ""))
        return (_preview_codings if holds_codings(table) else _preview_reviews)(request, kept, table)
    except Refusal as refusal:
        if "sheet" in request.GET:  # another sheet may do
            messages.error(request, f"That sheet cannot be imported. {refusal}")
            return redirect(request.path)
        kept.discard()
        messages.error(request, f"“{name}” was not imported. {refusal}")
        return redirect("import", member.study_id)


def _preview_reviews(request: HttpRequest, kept: Upload, table: Table) -> HttpResponse:
    form = ColumnsForm(table, request.POST or None)
    context: dict[str, Any] = {}
    if form.is_valid() or (not form.is_bound and form.columns.text):
        try:
            if "confirm" in request.POST and form.is_valid():
                reading = read_review_file(kept.name, table, form.columns)
                queue = form.cleaned_data["coding"] == "all"
                return _done(kept, import_reviews(kept.member, reading, queue_for_coding=queue))
            records = (read for _, read in read_rows(table, form.columns) if isinstance(read, Record))
            context |= {"reviews": list(islice(records, REVIEWS_SHOWN)), "columns": form.columns}
        except Refusal as refusal:  # another choice of columns may put it right
            context["fault"] = refusal
    return render(request, "imports/preview_reviews.html", context | _shown(kept, table, form))


def _preview_codings(request: HttpRequest, kept: Upload, table: Table) -> HttpResponse:
    form = CodingsForm(request.POST or None)
    if form.is_valid() and form.cleaned_data["kind"] == Import.Kind.REVIEWS:
        return _done(
            kept, import_reviews(kept.member, read_review_file(kept.name, table, guess_columns(table)))
        )
    reading = read_codings_file(kept.name, table)
    if form.is_valid():
        with refusals_on(form):
            as_gold = form.cleaned_data["kind"] == Import.Kind.GOLD
            return _done(kept, import_codings(kept.member, reading, as_gold=as_gold))
    coders = Counter(record.coder for record in reading.records() if record.clauses)
    return render(
        request, "imports/preview_codings.html", _shown(kept, table, form) | {"coders": coders.most_common()}
    )


def _shown(kept: Upload, table: Table, form: Form) -> dict[str, Any]:
    return {"upload": kept, "table": table, "rows": table.size, "form": form}


def _done(kept: Upload, report: Import) -> HttpResponse:
    kept.discard()
    return redirect(report)


@require_POST
@study_view(Role.MANAGER)
def discard(request: HttpRequest, member: Member, token: UUID) -> HttpResponse:
    Upload(member, token).discard()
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
    return render(request, "imports/report.html", {"report": shown, "skipped": skipped, "to_code": to_code})


@study_view(Role.MANAGER)
def skipped_rows(request: HttpRequest, member: Member, import_id: int) -> StreamingHttpResponse:
    shown = get_object_or_404(member.study.imports, pk=import_id)
    return download(reports.skipped_csv(member, shown), f"{shown.file_name} skipped", "csv")
