"""The machine's suggestions, and the clauses that coders start from."""

from collections.abc import Sequence

from django.db import transaction

from annotation.clauses import Clause
from annotation.models import Review, Suggestion
from annotation.scheme import Scheme


@transaction.atomic
def store(suggestions: Sequence[Suggestion]) -> None:
    """A review's first suggestion stands, so all its coders start from the same one."""
    Suggestion.objects.bulk_create(suggestions, ignore_conflicts=True)
    Review.objects.filter(pk__in=[suggestion.pk for suggestion in suggestions]).update(prepared=True)


def starting_clauses(review: Review, scheme: Scheme) -> list[Clause]:
    suggestion = review.suggestion
    if not review.assisted or scheme.unit == "sentence":
        return [{"start": start, "end": end} for start, end in suggestion.sentences]
    question = scheme.answered_by("aspect")
    offered = {label.value for label in question.labels if not label.retired} if question else set()
    return [
        {"start": clause["start"], "end": clause["end"]}
        | ({question.name: clause["aspect"]} if question and clause.get("aspect") in offered else {})
        for clause in suggestion.clauses
    ]
