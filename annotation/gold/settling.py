"""The one place that works out a review's stage, free seats and gold from its assignments."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence

from django.db import transaction
from django.utils import timezone

from annotation.alignment import align
from annotation.clauses import answers
from annotation.models import Assignment, Coding, Gold, Policy, Review, Stage, Study
from annotation.signals import gold_changed

SETTLED_FIELDS = ["stage", "open_seats", "completed_at", "gold", "gold_stale"]


def lock(review_ids: Collection[int]) -> list[Review]:
    """Fresh rows, held to the end of the transaction. (On SQLite, a transaction holds every row.)"""
    return list(Review.objects.select_for_update(no_key=True).filter(pk__in=review_ids).order_by("pk"))


@transaction.atomic(savepoint=False)
def settle(reviews: Sequence[Review], decisions: Sequence[Gold] = ()) -> None:
    """Brings locked reviews of one study up to date, putting any new `decisions` by people in force."""
    if not reviews:
        return
    study = reviews[0].study
    work = Assignment.objects.filter(review__in=reviews, purpose=Assignment.Purpose.WORK)
    assignments = defaultdict(list)
    for assignment in work.select_related("latest").order_by("latest"):
        assignments[assignment.review_id].append(assignment)
    in_force = Gold.objects.in_bulk([review.gold_id for review in reviews if review.gold_id])
    decided = {gold.review_id: gold for gold in [*in_force.values(), *decisions]}

    before = {review.pk: review.gold_id for review in reviews}
    for review in reviews:
        _settle_one(study, review, assignments[review.pk], decided.get(review.pk))
    Gold.objects.bulk_create([review.gold for review in reviews if review.gold and not review.gold.pk])
    for review in reviews:
        review.save(update_fields=SETTLED_FIELDS)
    if changed := [review.pk for review in reviews if review.gold_id != before[review.pk]]:
        gold_changed.send(Study, study=study, review_ids=changed)


def _settle_one(study: Study, review: Review, assignments: list[Assignment], gold: Gold | None) -> None:
    codings = [each.latest for each in assignments if each.latest and each.independent_id]
    states = Counter(each.state for each in assignments)
    sources = [coding.pk for coding in codings]
    complete = len(codings) >= review.coders_needed > 0

    if gold is None or (gold.decided_by_id is None and gold.sources != sources):
        gold = _by_policy(study, review, codings) if complete else None
    review.gold = gold
    review.gold_stale = (
        gold is not None and gold.method == Gold.Method.ADJUDICATED and gold.sources != sources
    )

    if gold:
        review.stage = Stage.GOLD
    elif complete:
        review.stage = Stage.DISPUTED
    elif review.batch_id is None:
        review.stage = Stage.POOL
    elif states[Assignment.State.SKIPPED] >= review.coders_needed:
        review.stage = Stage.SKIPPED
    else:
        review.stage = Stage.CODING
    free = review.coders_needed - len(codings) - states[Assignment.State.CLAIMED]
    review.open_seats = max(free, 0) if review.stage == Stage.CODING else 0
    if (gold or complete) and review.completed_at is None:
        review.completed_at = timezone.now()


def _by_policy(study: Study, review: Review, codings: list[Coding]) -> Gold | None:
    segments = align([coding.clauses for coding in codings])
    alone = len(codings) == 1
    if study.policy == Policy.CHECKED or (alone and study.policy != Policy.SINGLE):
        return None
    if not all(segment.agreed for segment in segments):
        return None
    return Gold(
        review=review,
        clauses=[{"start": each.start, "end": each.end, **answers(each.versions[0][0])} for each in segments],
        method=Gold.Method.SINGLE if alone else Gold.Method.UNANIMOUS,
        sources=[coding.pk for coding in codings],
        scheme_version=study.scheme_version,
    )
