"""What the editor is sent. Coding is blind, so this is the whole list: nothing else may join it."""

from collections.abc import Sequence
from typing import Any

from django.db.models import QuerySet

from annotation.clauses import Clause
from annotation.coding.suggestions import starting_clauses
from annotation.models import Assignment, Member, Review, SchemeVersion, Suggestion
from annotation.scheme import Scheme


def review_json(review: Review) -> dict[str, Any]:
    suggestion: Suggestion | None = getattr(review, "suggestion", None)
    return {
        "text": review.text,
        "drug": review.drug,
        "condition": review.condition,
        "sections": review.sections,
        "terms": suggestion.terms if suggestion else [],
        # A hint is a suggestion too, so an unassisted review has none.
        "hints": _hints(suggestion) if suggestion and review.assisted else [],
        "locked": boundaries_locked(review),
    }


def _hints(suggestion: Suggestion) -> list[int]:
    """The suggested boundaries come first, for the coder who has merged two clauses."""
    return [clause["start"] for clause in suggestion.clauses[1:]] + suggestion.split_hints


def boundaries_locked(review: Review) -> bool:
    return review.batch is not None and review.batch.boundaries_locked


def scheme_json(version: SchemeVersion) -> dict[str, Any]:
    return {"id": version.pk, "definition": version.scheme.to_json()}


def task_json(assignment: Assignment, scheme: Scheme) -> dict[str, Any]:
    """A review with the coder's own work on it. A hidden check must look like any other."""
    return {
        "id": assignment.pk,
        "review": review_json(assignment.review),
        "clauses": standing_clauses(assignment, scheme),
        "draft": assignment.draft,
        "revision": assignment.revision,
        "submitted": assignment.state == Assignment.State.SUBMITTED,
        "training": assignment.purpose == Assignment.Purpose.TRAINING,
    }


def finished(
    member: Member, states: Sequence[str] = (Assignment.State.SUBMITTED, Assignment.State.SKIPPED)
) -> QuerySet[Assignment]:
    """The newest first. Hidden checks are among them, as any other review."""
    purposes = [Assignment.Purpose.WORK, Assignment.Purpose.CHECK]
    return member.assignments.filter(state__in=states, purpose__in=purposes).order_by("-pk")


def standing_clauses(assignment: Assignment, scheme: Scheme) -> list[Clause]:
    """What the coder has submitted, or else starts from. A training review that comes again starts afresh."""
    if assignment.latest and assignment.state == Assignment.State.SUBMITTED:
        return assignment.latest.clauses
    return starting_clauses(assignment.review, scheme)
