"""What a coder does with a review: keep a draft, submit or skip. Each is safe to repeat."""

from typing import Annotated, Any
from uuid import UUID

import msgspec
from django.db import transaction
from django.utils import timezone

from annotation.clauses import span
from annotation.coding import claims
from annotation.coding.checking import checked_clauses, checked_draft
from annotation.coding.recording import record_locked
from annotation.coding.shown import boundaries_locked, standing_clauses
from annotation.coding.turns import share_turn
from annotation.errors import Conflict, Refusal
from annotation.gold.settling import lock, settle
from annotation.models import Assignment, Coding, Member, Role, SchemeVersion
from annotation.training import rounds

State = Assignment.State


class Call(msgspec.Struct):
    coder: int  # the id of the member whose page sent it
    scheme: int  # the id of the scheme version that was on screen


class Work(Call):
    revision: int  # the coder's revision that it was made from, or 0
    seconds: Annotated[float, msgspec.Meta(ge=0, le=10**7)] | None  # a script may not know


class Draft(Work):
    clauses: Any


class Submission(Draft):
    submission: UUID


class Skip(Work):
    reason: Annotated[str, msgspec.Meta(max_length=200)]


@transaction.atomic(savepoint=False)
def save_draft(coder: Member, assignment_id: int, draft: Draft) -> Assignment:
    assignment = _own(coder, assignment_id)
    _require_current(assignment, draft)
    clauses = checked_draft(assignment.review, _version(coder, draft.scheme).scheme, draft.clauses)
    unchanged = (
        assignment.state == State.SUBMITTED and assignment.latest and assignment.latest.clauses == clauses
    )
    assignment.draft = None if unchanged else {"clauses": clauses, "seconds": draft.seconds}
    if assignment.state == State.CLAIMED:
        assignment.expires_at = timezone.now() + claims.CLAIM_LIFE
    assignment.save(update_fields=["draft", "expires_at"])
    return assignment


@transaction.atomic(savepoint=False)
def submit(coder: Member, assignment_id: int, work: Submission) -> Assignment:
    """Records the coder's next revision, even if their claim has expired."""
    assignment = _own(coder, assignment_id)
    if assignment.latest and coder.codings.filter(submission=work.submission).exists():
        return assignment
    version = _version(coder, work.scheme)
    clauses = checked_clauses(assignment.review, version.scheme, work.clauses)
    if assignment.latest and assignment.state == State.SUBMITTED and assignment.latest.clauses == clauses:
        Assignment.objects.filter(pk=assignment.pk).update(draft=None)
        return assignment
    _require_current(assignment, work)
    if boundaries_locked(assignment.review):
        given = standing_clauses(assignment, version.scheme)
        if list(map(span, clauses)) != list(map(span, given)):
            raise Refusal("Boundaries have been locked for this review, so it cannot be split or merged.")
    coding = Coding(
        review=assignment.review,
        coder=coder,
        clauses=clauses,
        scheme_version=version,
        submission=work.submission,
        seconds=work.seconds,
    )
    record_locked([coding], [assignment.review], [assignment])
    if assignment.purpose != Assignment.Purpose.WORK:
        rounds.mark(assignment)
    return assignment


@transaction.atomic(savepoint=False)
def skip(coder: Member, assignment_id: int, work: Skip) -> Assignment:
    """Passes the review on to another coder. A skip is not a coding."""
    assignment = _own(coder, assignment_id)
    if assignment.purpose == Assignment.Purpose.TRAINING:
        raise Refusal("A training review cannot be skipped.")
    if assignment.state == State.SUBMITTED:  # from another tab, and that coding stands
        return assignment
    assignment.skip_reason = " ".join(work.reason.replace("\0", "").split())
    if not assignment.skip_reason:
        raise Refusal("Say why you are skipping this review.")
    assignment.state, assignment.expires_at = State.SKIPPED, None
    assignment.save(update_fields=["state", "expires_at", "skip_reason"])
    settle([assignment.review])
    return assignment


def _own(coder: Member, assignment_id: int) -> Assignment:
    """The coder's assignment, with its review locked."""
    coder.require(Role.CODER)
    share_turn(coder)
    assignment = Assignment.objects.filter(pk=assignment_id).first()
    if assignment is None or assignment.coder_id != coder.pk or assignment.state == State.RESERVED:
        raise Refusal("This review is not one of yours.")
    [assignment.review] = lock([assignment.review_id])
    assignment.review.study = coder.study  # already read, with its scheme
    return assignment


def _require_current(assignment: Assignment, work: Work) -> None:
    if work.revision != assignment.revision:
        raise Conflict("This review has since been submitted from another tab or computer.")
    if assignment.state == State.SUBMITTED and assignment.purpose == Assignment.Purpose.TRAINING:
        raise Conflict("A training review cannot be changed once it is submitted.")


def _version(coder: Member, version_id: int) -> SchemeVersion:
    newest = coder.study.scheme_version
    version = newest if newest.pk == version_id else coder.study.scheme_versions.filter(pk=version_id).first()
    if version is None:
        raise Refusal("This study has no such edition of the codebook. Reload the page.")
    return version
