from datetime import datetime
from typing import Annotated

import msgspec
from django.shortcuts import get_object_or_404
from msgspec import Meta

from annotation.models import Member, Role
from annotation.scheme import Scheme
from annotation.schemes import actions
from drugreviews.api.operations import operation
from drugreviews.api.reading import Id, Sent
from drugreviews.api.shapes import filled


class Codebook(msgspec.Struct):
    number: int
    scheme: Scheme
    note: str
    created_at: datetime


class CodebookEdit(Sent):
    scheme: Scheme
    based_on: Annotated[Id, Meta(description="The number of the version that you changed.")]
    note: str = ""


@operation(Role.CODER)
def get_scheme(member: Member) -> Codebook:
    """The questions and labels in force."""
    return filled(Codebook, member.study.scheme_version)


@operation(Role.MANAGER)
def edit_scheme(member: Member, body: CodebookEdit) -> Codebook:
    """Save the codebook's next version.

    Give a new question an empty `name`, and a new label an empty `value`: they are made from the
    question's title and the label's name. Once coding has begun, what you leave out is retired.
    """
    return filled(Codebook, actions.edit(member, body.scheme, based_on=body.based_on, note=body.note))


@operation(Role.CODER)
def get_scheme_version(member: Member, number: int) -> Codebook:
    """Any version of the codebook."""
    return filled(Codebook, get_object_or_404(member.study.scheme_versions, number=number))
