"""A task is one review in one coder's hands. It holds just what the editor is sent."""

from typing import Annotated, Any
from uuid import uuid4

import msgspec
from django.db import transaction
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from msgspec import Meta
from rest_framework.request import Request

from annotation.coding import actions
from annotation.coding.claims import claim
from annotation.coding.shown import finished, task_json
from annotation.coding.waiting import why_empty
from annotation.errors import Refusal
from annotation.models import Assignment, Member, Role
from drugreviews.api.operations import operation
from drugreviews.api.paging import Page, Paged, page_of
from drugreviews.api.reading import Id, Sent
from drugreviews.api.shapes import BlindReview, Clauses, filled

Seconds = Annotated[float, Meta(ge=0, le=10**7, description="How long the coder spent on it.")]


class Task(msgspec.Struct):
    id: int
    review: BlindReview
    clauses: Annotated[Clauses, Meta(title="Your coding, or the suggestion to start from")]
    revision: Annotated[int, Meta(description="How many codings of it you have submitted.")]
    submitted: bool
    training: bool


class NoTask(msgspec.Struct):
    title: str
    reason: str
    wait: Annotated[bool, Meta(description="Work may arrive within minutes, with nobody's help.")]


class NextTask(msgspec.Struct):
    task: Task | None
    empty: NoTask | None
    codebook: Annotated[int, Meta(description="The number of the version in force.")]


class NewCoding(Sent):
    clauses: Clauses
    revision: Annotated[Id, Meta(description="The task's `revision`, if you are revising.")] = 0
    codebook: (
        Annotated[Id, Meta(description="The version that you followed. By default, the newest.")] | None
    ) = None
    seconds: Seconds | None = None


class NewSkip(Sent):
    reason: Annotated[str, Meta(min_length=1, max_length=200)]


class Receipt(msgspec.Struct):
    state: Assignment.State
    revision: int


@operation(Role.CODER)
def next_task(member: Member) -> NextTask:
    """Claim your next review.

    You get the same one until you submit or skip it. A claim lasts half an hour, but late work is accepted.
    """
    number = member.study.scheme_version.number
    if held := claim(member):
        return NextTask(_described(member, held[0]), None, number)
    return NextTask(None, filled(NoTask, why_empty(member)), number)


@operation(Role.CODER)
def list_tasks(request: Request, member: Member, query: Paged) -> Page[Task]:
    """The reviews that you have submitted or skipped."""

    def described(page: QuerySet[Assignment]) -> list[Task]:
        return [
            _described(member, each)
            for each in page.select_related("latest", "review__suggestion", "review__batch")
        ]

    return page_of(request, query, finished(member), described)


@operation(Role.CODER)
@transaction.atomic
def submit(member: Member, task_id: int, body: NewCoding) -> Receipt:
    """Submit or revise your coding.

    Sending it twice makes one coding. It counts as a person's work: upload a model's as predictions.
    """
    work = actions.Submission(
        **_context(member, body.codebook),
        revision=body.revision,
        seconds=body.seconds,
        clauses=body.clauses,
        submission=uuid4(),
    )
    return filled(Receipt, actions.submit(member, _own(member, task_id), work))


@operation(Role.CODER)
@transaction.atomic
def skip(member: Member, task_id: int, body: NewSkip) -> Receipt:
    """Pass a review on to another coder."""
    work = actions.Skip(**_context(member), revision=0, seconds=None, reason=body.reason)
    return filled(Receipt, actions.skip(member, _own(member, task_id), work))


def _own(member: Member, task_id: int) -> int:
    return get_object_or_404(member.assignments.only("coder"), pk=task_id).pk


def _context(member: Member, codebook: int | None = None) -> dict[str, Any]:
    study = member.study
    version = (
        study.scheme_version if codebook is None else study.scheme_versions.filter(number=codebook).first()
    )
    if version is None:
        raise Refusal(f"The codebook has no version {codebook}.")
    return {"coder": member.pk, "scheme": version.pk}


def _described(member: Member, assignment: Assignment) -> Task:
    return msgspec.convert(task_json(assignment, member.study.scheme), Task)
