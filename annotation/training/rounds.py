"""Which gold reviews a coder is given, and what they scored. None of it counts toward agreement or gold."""

import random

from django.db.models import Count, Exists, OuterRef, Q, QuerySet

from annotation.coding.routing import unseen_by
from annotation.models import Assignment, Batch, Coding, Gold, Mark, Member, Review, Role, Round, Stage, Study
from annotation.training import marking


def usable_gold(study: Study) -> QuerySet[Review]:
    """Not the codebook's examples, whose answers anyone can look up."""
    return study.reviews.filter(stage=Stage.GOLD, prepared=True, examples=None)


def next_check(coder: Member, before_id: int) -> int | None:
    """Now and then, the id of a gold review to slip in before a real one, whose batch it could pass for."""
    if coder.role != Role.CODER or random.random() * 100 >= coder.study.check_percent:
        return None
    checks = checks_for(coder, Batch.objects.get(reviews=before_id))
    return checks.order_by("pk").values_list("pk", flat=True).first()


def checks_for(coder: Member, batch: Batch) -> QuerySet[Review]:
    """The gold that is new to the coder, and would not stand out among the batch's reviews."""
    locked, assisted = Q(batch__boundaries_locked=True), Q(assisted=True)
    alike = locked if batch.boundaries_locked else ~locked
    # A review that was begun elsewhere is finished here from plain sentences.
    plain = 100 if batch.method == Batch.Method.CODED_ELSEWHERE else batch.unassisted_percent
    return _new_to(coder).filter(alike & {0: assisted, 100: ~assisted}.get(plain, Q()))


def next_in_training(coder: Member) -> int | None:
    """The id of the coder's next training review. Their first round starts by itself."""
    last = coder.rounds.order_by("pk").last() or start_round(coder)
    if last is None or last.passed is not None:
        return None
    if remaining := _remaining(coder, last):
        return remaining[0]
    if last.marks.exists():  # gold has been withdrawn since it began
        _finish(last)
    return None


def start_round(coder: Member) -> Round | None:
    """Nothing if there is no gold to train this coder on."""
    size = min(coder.study.training_reviews, len(_remaining(coder, None)))
    return coder.rounds.create(size=size) if size else None


def mark(assignment: Assignment) -> None:
    """Scores a training review or hidden check. Call it in the transaction that records the coding."""
    assignment = Assignment.objects.select_related("latest", "review__gold", "review__batch").get(
        pk=assignment.pk
    )
    coding, gold = assignment.latest, assignment.review.gold
    if coding is None or gold is None:
        return
    current = None
    if assignment.purpose == Assignment.Purpose.TRAINING:
        current = assignment.coder.rounds.filter(passed=None).first()
        if current is None or current.marks.filter(assignment=assignment).exists():
            return
    points = marking.points(verdicts(assignment.review, coding, gold))
    Mark.objects.update_or_create(
        assignment=assignment, round=current, defaults={"coding": coding, "gold": gold, "points": points}
    )
    if current and current.marks.count() >= current.size:
        _finish(current)


def verdicts(review: Review, coding: Coding, gold: Gold) -> list[marking.Verdict]:
    locked = bool(review.batch and review.batch.boundaries_locked)
    return marking.compare(coding.clauses, gold.clauses, coding.scheme_version.scheme, locked=locked)


def _finish(current: Round) -> None:
    coder = current.coder
    current.percent = marking.percent(current.marks.values_list("points", flat=True))
    current.passed = current.percent >= coder.study.pass_percent
    current.save()
    if current.passed:
        coder.trained = True
        coder.save(update_fields=["trained"])


def _new_to(coder: Member) -> QuerySet[Review]:
    had = coder.assignments.filter(review=OuterRef("pk"))
    return unseen_by(coder, usable_gold(coder.study)).filter(~Exists(had))


def _remaining(coder: Member, current: Round | None) -> list[int]:
    """New reviews, in an order that all coders share. After them, those of earlier rounds come again."""
    new = [review_id for _, review_id in sorted(_new_to(coder).values_list("key", "pk"))]
    earlier = coder.assignments.filter(
        purpose=Assignment.Purpose.TRAINING, review__in=usable_gold(coder.study)
    ).annotate(times=Count("marks"))
    if current:
        earlier = earlier.exclude(pk__in=current.marks.values("assignment"))
    again = list(earlier.order_by("times", "pk").values_list("review_id", "times"))
    unfinished = [review_id for review_id, times in again if not times]
    return unfinished + new + [review_id for review_id, times in again if times]
