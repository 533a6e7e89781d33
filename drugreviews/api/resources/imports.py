from datetime import datetime
from typing import Annotated, Literal

import msgspec
from django.core.files.uploadedfile import UploadedFile
from django.http import StreamingHttpResponse
from django.shortcuts import get_object_or_404
from msgspec import UNSET, Meta, UnsetType
from rest_framework.request import Request

from annotation.exports.downloads import download
from annotation.files.columns import ROLES
from annotation.files.spans import Gaps, Overlaps
from annotation.imports import reports, starting
from annotation.imports.options import Options, mapped
from annotation.models import Import, Member, Role
from drugreviews.api.operations import operation
from drugreviews.api.paging import Page, Paged, page_of
from drugreviews.api.reading import Sent
from drugreviews.api.resources.jobs import JobInfo
from drugreviews.api.shapes import filled

Column = Annotated[
    str, Meta(description="A column's name: guessed unless given, and empty if there is none.")
]
Mapping = Annotated[str, Meta(pattern="=")]


class ImportOptions(Sent):
    kind: Literal["reviews", "codings", "gold"] = "reviews"
    queue: Annotated[bool, Meta(description="Queue the reviews for coding.")] = True
    background: (
        Annotated[bool, Meta(description="By default, a job imports only a large file.")] | UnsetType
    ) = UNSET
    sheet: str = ""
    encoding: str = ""
    paragraphs: (
        Annotated[bool, Meta(description="In plain text, empty lines divide reviews.")] | UnsetType
    ) = UNSET
    text: Annotated[list[str], Meta(description="The columns that hold the text.")] = []
    id: Column | UnsetType = UNSET
    drug: Column | UnsetType = UNSET
    condition: Column | UnsetType = UNSET
    rating: Column | UnsetType = UNSET
    rating_scale: (
        Annotated[int, Meta(ge=1, le=10**6, description="The highest rating possible.")] | UnsetType
    ) = UNSET
    coder: Annotated[str, Meta(description="Of codings that name none. By default, the file's name.")] = ""
    label_columns: Annotated[list[str], Meta(description="Those of a coded spreadsheet.")] = []
    map: Annotated[
        list[Mapping], Meta(description="Their label and ours, as in `ADR=side_effects,negative`.")
    ] = []
    gaps: Annotated[Gaps, Meta(description="What to do with words that have no label.")] | UnsetType = UNSET
    gap_labels: Annotated[str, Meta(description="Such as `overall,neutral`.")] = ""
    overlaps: Annotated[Overlaps, Meta(description="What to do with spans that overlap.")] | UnsetType = UNSET

    def options(self) -> Options:
        given = {name: value for name, value in self.given().items() if value != []}
        return Options(
            columns={role: given[role] for role in ("text", *ROLES, "rating_scale") if role in given},
            labels=mapped(self.map),
            **{name: given[name] for name in Options.__struct_fields__ if name in given},
        )


class ImportInfo(msgspec.Struct):
    id: int
    file_name: str
    kind: Import.Kind
    finished: bool
    summary: str
    rows: int
    added: int
    skipped: Annotated[dict[str, int], Meta(description="How many rows, by reason.")]
    notes: list[str]
    created_at: datetime


class ImportDetails(ImportInfo):
    job: Annotated[
        JobInfo | None, Meta(description="If a job imports it. Its `error` says why one was refused.")
    ]


@operation(Role.MANAGER)
def list_imports(request: Request, member: Member, query: Paged) -> Page[ImportInfo]:
    """The files that have been imported."""
    imports = member.study.imports.all()
    return page_of(request, query, imports, lambda page: [filled(ImportInfo, each) for each in page])


@operation(Role.MANAGER, status=201, heavy=True)
def import_file(member: Member, file: UploadedFile, query: ImportOptions) -> ImportDetails:
    """Import reviews, codings or gold, from any file that the Import page takes.

    A small file is `finished` at once. For a large one, read the import until it is, or its job has failed.
    """
    background = None if query.background is UNSET else query.background
    return _described(
        starting.import_file(member, str(file.name), file.chunks(), query.options(), background)
    )


@operation(Role.MANAGER)
def get_import(member: Member, import_id: int) -> ImportDetails:
    """The report on an import."""
    return _described(get_object_or_404(member.study.imports, pk=import_id))


@operation(Role.MANAGER, heavy=True, media_types=["text/csv"])
def get_skipped_rows(member: Member, import_id: int) -> StreamingHttpResponse:
    """Download the rows that added nothing, with their reasons."""
    report = get_object_or_404(member.study.imports, pk=import_id)
    return download(reports.skipped_csv(member, report), f"{report.file_name} skipped", "csv")


def _described(report: Import) -> ImportDetails:
    job = report.job
    return filled(ImportDetails, report, job=job and filled(JobInfo, job))
