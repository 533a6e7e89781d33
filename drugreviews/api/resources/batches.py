from datetime import datetime
from typing import Annotated, Any

import msgspec
from django.db.models import QuerySet
from django.forms import model_to_dict
from django.shortcuts import get_object_or_404
from msgspec import UNSET, Meta
from rest_framework.request import Request

from annotation.batches import actions, sharing
from annotation.batches.forms import BatchForm, DrawForm, TeamForm
from annotation.batches.standing import queue_of
from annotation.gold.study_settings import MOST_CODERS
from annotation.models import Batch, Member, Role
from annotation.studies.progress import Progress, progress
from drugreviews.api.errors import cleaned
from drugreviews.api.operations import operation
from drugreviews.api.paging import Page, Paged, page_of
from drugreviews.api.reading import Id, Sent, shape_of
from drugreviews.api.shapes import filled

Team = Annotated[
    list[Id],
    Meta(max_length=1000, description="The members to share it among. With none, anyone takes what is next."),
]
NewBatch = shape_of(
    DrawForm,
    "NewBatch",
    team=(Team, []),
    coders=(Annotated[int, Meta(ge=1, le=MOST_CODERS, description="By default, the study's number.")], UNSET),
    take_back=(
        Annotated[
            bool, Meta(description="First close the batches that hold whole imports, to draw from them.")
        ],
        True,
    ),
)
BatchChange = shape_of(BatchForm, "BatchChange", partial=True)


class BatchInfo(msgspec.Struct):
    id: int
    name: str
    method: Batch.Method
    details: dict[str, Any]
    seed: int
    coders: int
    overlap_percent: int
    unassisted_percent: int
    boundaries_locked: bool
    created_at: datetime
    closed_at: datetime | None
    progress: Progress


class Sharing(Sent):
    team: Team


class Shared(msgspec.Struct):
    reviews: int


@operation(Role.MANAGER)
def list_batches(request: Request, member: Member, query: Paged) -> Page[BatchInfo]:
    """The batches, in the order in which coders get them."""

    def described(page: QuerySet[Batch]) -> list[BatchInfo]:
        return [
            filled(BatchInfo, batch, progress=each) for batch, each in queue_of(member.study, page).batches
        ]

    return page_of(request, query, member.study.batches.all(), described)


@operation(Role.MANAGER, status=201, heavy=True, body=NewBatch)
def draw_batch(member: Member, body: Sent) -> BatchInfo:
    """Draw a sample of reviews, and queue it for coding."""
    form = DrawForm(member.study, {"coders": member.study.coders_per_review} | body.given())
    team = list(cleaned(form)["team"])
    return _described(actions.draw_batch(member, form.batch(), form.draw(), team))


@operation(Role.MANAGER)
def get_batch(member: Member, batch_id: int) -> BatchInfo:
    """A batch, and where it stands."""
    return _described(_found(member, batch_id))


@operation(Role.MANAGER, body=BatchChange)
def change_batch(member: Member, batch_id: int, body: Sent) -> BatchInfo:
    """Change some of a batch's settings."""
    batch = _found(member, batch_id)
    actions.change(member, batch, **cleaned(BatchForm(model_to_dict(batch) | body.given())))
    return _described(batch)


@operation(Role.MANAGER)
def share_batch(member: Member, batch_id: int, body: Sharing) -> Shared:
    """Share out the reviews that nobody has begun, so that every pair of coders has some in common."""
    batch, team = _found(member, batch_id), cleaned(TeamForm(member.study, body.given()))["team"]
    return Shared(sharing.share_out(member, batch, list(team)))


@operation(Role.MANAGER)
def close_batch(member: Member, batch_id: int) -> BatchInfo:
    """Close a batch, taking back the reviews that nobody has begun."""
    actions.close(member, batch := _found(member, batch_id))
    return _described(batch)


def _found(member: Member, batch_id: int) -> Batch:
    return get_object_or_404(member.study.batches, pk=batch_id)


def _described(batch: Batch) -> BatchInfo:
    return filled(BatchInfo, batch, progress=progress(batch))
