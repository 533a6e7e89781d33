"""The one place that works out a review's stage, free seats and gold from its assignments."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from django.db import transaction
from django.db.models import OuterRef, Subquery
from django.utils import timezone

from annotation.chunks import chunks
from annotation.gold import policies, provenance, topics
from annotation.models import Assignment, Coding, Dispute, Exposure, Gold, Policy, Review, Stage, Study
from annotation.signals import gold_changed

SETTLED_FIELDS = ("stage", "open_seats", "completed_at", "gold_stale")
NEWEST_GOLD = Subquery(Gold.objects.filter(review=OuterRef("pk")).order_by("-pk").values("pk")[:1])


@dataclass
class Work:
    """What coders have done with one review."""

    codings: list[Coding] = field(default_factory=list)  # the latest of each that counts, by id
    revised_by: list[int] = field(default_factory=list)  # coders whose latest is not their independent
    reservations: list[int] = field(default_factory=list)  # ids of assignments, oldest first
    claimed: int = 0
    skipped: int = 0

    @property
    def sources(self) -> list[int]:
        return [coding.pk for coding in self.codings]


def lock(review_ids: Collection[int]) -> list[Review]:
    """Fresh rows, held to the end of the transaction. (On SQLite, a transaction holds every row.)"""
    return list(Review.objects.select_for_update(no_key=True).filter(pk__in=review_ids).order_by("pk"))


def work_on(review_ids: Collection[int]) -> dict[int, Work]:
    works = {review_id: Work() for review_id in review_ids}
    rows = Assignment.objects.filter(review__in=review_ids, purpose=Assignment.Purpose.WORK).values_list(
        "pk", "review", "coder", "state", "independent", "latest", "latest__clauses"
    )
    for pk, review_id, coder_id, state, independent, latest, clauses in rows.order_by("latest_id", "pk"):
        work = works[review_id]
        if state == Assignment.State.RESERVED:
            work.reservations.append(pk)
        work.claimed += state == Assignment.State.CLAIMED
        work.skipped += state == Assignment.State.SKIPPED
        if independent:
            work.codings.append(Coding(id=latest, review_id=review_id, coder_id=coder_id, clauses=clauses))
            if latest != independent:
                work.revised_by.append(coder_id)
    return works


@transaction.atomic(savepoint=False)
def settle(reviews: Sequence[Review], decisions: Sequence[Gold] = ()) -> None:
    """Brings locked reviews of one study up to date, putting any new `decisions` by people in force."""
    if not reviews:
        return
    study, now = reviews[0].study, timezone.now()
    works = work_on([review.pk for review in reviews])
    gold_ids = [review.gold_id for review in reviews if review.gold_id]
    in_force = Gold.objects.filter(pk__in=gold_ids).defer("clauses") if gold_ids else []
    golds = {gold.review_id: gold for gold in [*in_force, *decisions]}
    earlier = Dispute.objects.in_bulk([review.pk for review in reviews if review.completed_at])

    before = {review.pk: _values(review) | {"gold": review.gold_id} for review in reviews}
    disputes: list[Dispute] = []
    new_golds: list[Gold] = []
    needless: list[int] = []
    for review in reviews:
        work, reopening = works[review.pk], earlier[review.pk].reopening_id if review.pk in earlier else None
        verdict = _judge(study, review, work, golds.get(review.pk), reopening)
        seats = max(_place(review, work, verdict, now) - work.claimed, 0)
        review.open_seats = max(seats - len(work.reservations), 0)
        needless += work.reservations[seats:]
        if isinstance(verdict, Dispute):
            disputes.append(verdict)
        elif verdict and verdict.pk is None:
            new_golds.append(verdict)

    for chunk in chunks(needless):  # their seats have gone, as when a file brings codings or gold
        Assignment.objects.filter(pk__in=chunk).delete()
    Gold.objects.bulk_create(new_golds)
    if resolved := earlier.keys() - {dispute.pk for dispute in disputes}:
        Dispute.objects.filter(pk__in=resolved).delete()
    Dispute.objects.bulk_create(
        disputes,
        update_conflicts=True,
        unique_fields=["review"],
        update_fields=["topics", "with_further_coder"],
    )
    if changed := _save(reviews, before):
        gold_changed.send(Study, study=study, review_ids=changed)


def _judge(
    study: Study, review: Review, work: Work, gold: Gold | None, reopening: int | None
) -> Gold | Dispute | None:
    """The review's gold, or its dispute, or nothing while it is still being coded."""
    if gold and gold.pk is None:
        codings = [coding for coding in work.codings if coding.pk in gold.sources]
        provenance.stamp(gold, codings, policies.vote(study, codings), after_scorer=review.questioned)
        return gold
    if gold and not reopening:
        current = gold.sources == work.sources and gold.method in policies.AUTOMATIC[study.policy]
        if gold.decided_by_id or current:
            return gold
    if not (reopening or len(work.codings) >= review.coders_needed > 0):
        return None

    outcomes = policies.vote(study, work.codings)
    gold = None if reopening else policies.automatic_gold(study, work.codings, outcomes)
    if gold and not _swayed(review, work):
        provenance.stamp(gold, work.codings, outcomes, after_scorer=review.questioned)
        return gold
    return Dispute(
        review_id=review.pk,
        study_id=study.pk,
        topics=topics.describe(outcomes, study.scheme, reopened=bool(reopening)),
        with_further_coder=(
            study.policy == Policy.TIE_BREAK
            and not reopening
            and len(work.codings) == review.coders_needed > max(work.skipped, 1)
        ),
    )


def _swayed(review: Review, work: Work) -> bool:
    """Whether a coder may have come round to the others' labels after seeing them, which is no agreement."""
    if len(work.codings) < 2 or not work.revised_by:
        return False
    return Exposure.objects.filter(member__in=work.revised_by, text_key=review.text_key).exists()


def _place(review: Review, work: Work, verdict: Gold | Dispute | None, now: datetime) -> int:
    """Sets the review's stage and gold, and says how many more codings it wants."""
    gold = review.gold = verdict if isinstance(verdict, Gold) else None
    review.gold_stale = bool(gold and gold.method == Gold.Method.ADJUDICATED and gold.sources != work.sources)
    wanted = 0
    if gold:
        review.stage = Stage.GOLD
    elif isinstance(verdict, Dispute):
        # A tie counts as disputed even while it has a seat, since early gold is the easy gold.
        review.stage, wanted = Stage.DISPUTED, int(verdict.with_further_coder)
    elif review.batch_id is None:
        review.stage = Stage.POOL
    elif work.skipped >= review.coders_needed:
        review.stage = Stage.SKIPPED
    else:
        review.stage, wanted = Stage.CODING, review.coders_needed - len(work.codings)
    if verdict and review.completed_at is None:
        review.completed_at = now
    return wanted


def _values(review: Review) -> dict[str, Any]:
    return {name: getattr(review, name) for name in SETTLED_FIELDS}


def _save(reviews: Sequence[Review], before: dict[int, dict[str, Any]]) -> list[int]:
    """Writes what changed, in one query for each kind of change. Returns those whose gold changed."""
    alike, changed = defaultdict(list), []
    for review in reviews:
        values = _values(review)
        review.gold = review.gold  # takes up the id that a new decision has just been given
        if review.gold_id != before[review.pk]["gold"]:
            changed.append(review.pk)
            values["gold"] = review.gold_id is not None
        if "gold" in values or not values.items() <= before[review.pk].items():
            alike[tuple(values.items())].append(review.pk)
    for items, review_ids in alike.items():
        values = dict(items)
        if "gold" in values:
            values["gold"] = NEWEST_GOLD if values["gold"] else None
        Review.objects.filter(pk__in=review_ids).update(**values)
    return changed
