"""The page between an upload and its import."""

from collections import Counter
from itertools import islice
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from msgspec.structs import replace

from annotation.errors import Refusal
from annotation.files.columns import guess_columns
from annotation.files.names import find
from annotation.files.reviews import Record, read_rows
from annotation.files.rows import Table
from annotation.imports import uploads
from annotation.imports.codings_form import CodingsForm
from annotation.imports.fitting import read_file
from annotation.imports.forms import ColumnsForm, ReadingForm
from annotation.imports.labels import Mapper, labels_in
from annotation.imports.options import Options
from annotation.imports.planning import plan
from annotation.imports.reading import holds_codings
from annotation.imports.reports import for_page
from annotation.imports.starting import is_large, start
from annotation.models import Member, Role
from annotation.models.imports import Upload
from annotation.pages import study_view

REVIEWS_SHOWN = 4


@study_view(Role.MANAGER)
def preview(request: HttpRequest, member: Member, token: UUID) -> HttpResponse:
    upload = Upload.objects.filter(by=member, token=token).first()
    if upload is None:
        messages.info(request, uploads.GONE)
        return redirect("import", member.study_id)
    if upload.report and upload.is_being_imported:
        return redirect(upload.report)
    options = ReadingForm(request.GET).options()
    try:
        table = options.open(uploads.source_of(upload))
        coded = request.GET.get("holds") != "reviews" and holds_codings(table)
        if options.kind == "codings" and not coded:
            raise Refusal("No column of labels was found in it.")
        return (_codings if coded else _reviews)(request, member, upload, table, options)
    except Refusal as refusal:
        if request.GET:  # another way may do
            messages.error(request, f"It cannot be read that way. {for_page(refusal)}")
            return redirect(request.path)
        uploads.discard(upload)
        messages.error(request, f"“{upload.name}” was not imported. {for_page(refusal)}")
        return redirect("import", member.study_id)


def _reviews(
    request: HttpRequest, member: Member, upload: Upload, table: Table, options: Options
) -> HttpResponse:
    form = ColumnsForm(table, request.POST or None)
    context: dict[str, Any] = {"form": form}
    if form.is_valid() or (not form.is_bound and form.columns.text):
        try:
            if "confirm" in request.POST and form.is_valid():
                queue = form.cleaned_data["coding"] == "all"
                return redirect(start(member, upload, replace(options, columns=form.chosen, queue=queue)))
            records = (read for _, read in read_rows(table, form.columns) if isinstance(read, Record))
            context |= {"reviews": list(islice(records, REVIEWS_SHOWN)), "columns": form.columns}
        except Refusal as refusal:  # another choice of columns may put it right
            context["fault"] = for_page(refusal)
    return render(
        request, "imports/preview_reviews.html", context | _shown(upload, table, options, coded=False)
    )


def _codings(
    request: HttpRequest, member: Member, upload: Upload, table: Table, options: Options
) -> HttpResponse:
    form = CodingsForm(
        Mapper(member.study.scheme, labels_in(table, guess_columns(table))), request.POST or None
    )
    form.fields["coder"].widget.attrs["placeholder"] = table.author
    coder = find(table.columns, "coder")
    context: dict[str, Any] = {
        "form": form,
        "unnamed": not all(row.text(coder) for row in islice(table, 100)),
    }
    if form.is_valid() or not form.is_bound:
        chosen = replace(options, **form.choices())
        try:
            if "confirm" in request.POST:
                return redirect(start(member, upload, chosen))
            if chosen.kind != "reviews" and not is_large(upload):
                context["outcome"] = _outcome(member, upload, chosen)
        except Refusal as refusal:
            context["fault"] = for_page(refusal)
    return render(
        request, "imports/preview_codings.html", context | _shown(upload, table, options, coded=True)
    )


def _outcome(member: Member, upload: Upload, options: Options) -> dict[str, Any]:
    """What importing would do."""
    study = member.study
    reading = read_file(upload.name, options.open(uploads.source_of(upload)), options, study.scheme)
    coders: Counter[str] = Counter()
    skipped: Counter[str] = Counter()
    for entry, _, skip in plan(study, study.scheme, reading, as_gold=options.kind == "gold"):
        if skip:
            skipped[skip] += 1
        elif isinstance(entry.read, Record):
            coders[entry.read.coder] += 1
    return {"total": coders.total(), "coders": coders.most_common(), "skipped": skipped.most_common()}


def _shown(upload: Upload, table: Table, options: Options, *, coded: bool) -> dict[str, Any]:
    return {
        "upload": upload,
        "table": table,
        "notes": list(map(for_page, table.notes)),
        "rows": None if is_large(upload) else table.size,  # the job counts and checks a large file
        "reading": ReadingForm.showing(table, options, coded=coded),
    }
