"""Storing codings, whether from the editor or from a file."""

from collections.abc import Iterable, Sequence

from django.db import transaction

from annotation.gold.settling import lock, settle
from annotation.models import Assignment, Coding, Exposure, Review


@transaction.atomic
def record(codings: Sequence[Coding]) -> None:
    """Saves each as its coder's next revision, then settles their reviews.

    The caller has checked permission and the clauses, and passes one `chunks` list at most.
    """
    reviews = lock({coding.review_id for coding in codings})
    earlier = Assignment.objects.filter(review__in=reviews).select_related("latest").defer("latest__clauses")
    record_locked(codings, reviews, earlier)


def record_locked(codings: Sequence[Coding], locked: Sequence[Review], earlier: Iterable[Assignment]) -> None:
    """The same, for a caller who has locked the reviews and read these coders' assignments to them."""
    reviews = {review.pk: review for review in locked}
    assignments = {(each.review_id, each.coder_id): each for each in earlier}
    seen = Exposure.objects.filter(
        member_id__in={coding.coder_id for coding in codings},
        text_key__in={review.text_key for review in locked},
    )
    exposed = set(seen.values_list("member_id", "text_key"))

    changed = {}
    for coding in codings:
        review, pair = reviews[coding.review_id], (coding.review_id, coding.coder_id)
        assignment = assignments.setdefault(pair, Assignment(review=review, coder_id=coding.coder_id))
        coding.revision = assignment.revision + 1
        # A late first coding is as independent as a prompt one; a later change of mind may not be.
        in_time = review.completed_at is None or assignment.latest is None
        blind = (coding.coder_id, review.text_key) not in exposed
        if in_time and blind and assignment.purpose == Assignment.Purpose.WORK:
            assignment.independent = coding
        assignment.latest, assignment.state = coding, Assignment.State.SUBMITTED
        assignment.draft = assignment.expires_at = None
        changed[pair] = assignment

    Coding.objects.bulk_create(codings)
    Assignment.objects.bulk_create(
        changed.values(),
        update_conflicts=True,
        unique_fields=["review", "coder"],
        update_fields=["latest", "independent", "state", "draft", "expires_at"],
    )
    settle(locked)
