from datetime import datetime
from typing import Annotated, Any

import msgspec
from django.http import FileResponse
from django.shortcuts import get_object_or_404
from msgspec import Meta
from rest_framework.request import Request

from annotation.errors import Refusal
from annotation.exports.downloads import file_name
from annotation.models import Member, Release, Role
from annotation.releases import making
from annotation.releases.files import archive
from annotation.releases.forms import ReleaseForm
from drugreviews.api.errors import cleaned
from drugreviews.api.operations import operation
from drugreviews.api.paging import Page, Paged, page_of
from drugreviews.api.reading import Id, Sent, shape_of
from drugreviews.api.shapes import filled

NewRelease = shape_of(
    ReleaseForm, "NewRelease", batches=(Annotated[list[Id], Meta(description="Only these batches.")], [])
)


class ReleaseInfo(msgspec.Struct):
    id: int
    name: str
    description: str
    revision: Annotated[int, Meta(description="It rises when one of its reviews is erased.")]
    checksum: str
    options: dict[str, Any]
    created_at: datetime


class ReleaseDetails(ReleaseInfo):
    card: Annotated[dict[str, Any], Meta(description="The facts of its data card.")]


@operation(Role.MANAGER)
def list_releases(request: Request, member: Member, query: Paged) -> Page[ReleaseInfo]:
    """The releases."""
    releases = member.study.releases.all()
    return page_of(
        request, query, releases, lambda page: [filled(ReleaseInfo, each) for each in page.defer("card")]
    )


@operation(Role.MANAGER, status=201, heavy=True, body=NewRelease)
def make_release(member: Member, body: Sent) -> ReleaseDetails:
    """Freeze the gold as a release that a paper can cite."""
    asked = cleaned(form := ReleaseForm(member.study, body.given()))
    words = {"description": asked["description"], "override": asked["override"]}
    try:
        return filled(ReleaseDetails, making.make_release(member, asked["name"], form.options(), **words))
    except making.HalfAdjudicated as refusal:
        raise Refusal(f"{refusal} To release anyway, say why in override.") from None


@operation(Role.MANAGER)
def get_release(member: Member, release_id: int) -> ReleaseDetails:
    """A release, with its data card."""
    return filled(ReleaseDetails, _found(member, release_id))


@operation(Role.MANAGER, heavy=True, media_types=["application/zip"])
def download_release(member: Member, release_id: int) -> FileResponse:
    """Download a release's files.

    You are not given its reviews to code afterwards.
    """
    release = _found(member, release_id)
    name = file_name(f"{release.card['study']} {release.name}", "zip")
    return FileResponse(archive(member, release), as_attachment=True, filename=name)


def _found(member: Member, release_id: int) -> Release:
    return get_object_or_404(member.study.releases, pk=release_id)
