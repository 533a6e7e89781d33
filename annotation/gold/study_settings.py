"""Changing a study's settings, and settling its reviews again under them."""

from dataclasses import asdict, dataclass

from django.db import transaction
from django.db.models import Q, QuerySet

from annotation.coding.turns import take_turn
from annotation.counting import counted
from annotation.errors import Refusal
from annotation.gold import policies
from annotation.gold.settling import lock, settle
from annotation.jobs.running import enqueue, step_of
from annotation.models import Job, Member, Policy, Review, Role, Stage, Study
from annotation.studies.actions import save_study

MOST_CODERS = 20
REVIEWS_A_STEP = 900
JOB = "settle"


@dataclass(frozen=True)
class Settings:
    name: str
    description: str
    coders_per_review: int
    policy: str
    consensus: bool


class WouldWithdrawGold(Refusal):
    """The change needs to be confirmed."""


@transaction.atomic
def change_settings(actor: Member, settings: Settings, *, withdraw_gold: bool = False) -> None:
    """People's decisions always stand. Gold that only the old policy allowed goes, once that is confirmed."""
    actor.require(Role.MANAGER)
    if not 1 <= settings.coders_per_review <= MOST_CODERS or settings.policy not in Policy:
        raise Refusal(f"A study needs 1 to {MOST_CODERS} coders for each review, and one of the policies.")
    take_turn(actor)
    study = Study.objects.select_for_update(no_key=True).get(pk=actor.study_id)
    changes = {name: value for name, value in asdict(settings).items() if value != getattr(study, name)}
    coders_before = study.coders_per_review
    for name, value in changes.items():
        setattr(study, name, value)
    save_study(study)

    automatic = study.reviews.filter(stage=Stage.GOLD, gold__decided_by=None)
    withdrawn = automatic.exclude(gold__method__in=policies.AUTOMATIC[study.policy])
    if "policy" in changes and not withdraw_gold and (count := withdrawn.count()):
        raise WouldWithdrawGold(
            f"This takes {counted(count, 'review')} out of gold, to be coded further "
            "or adjudicated: the new policy does not accept them as they are. Adjudicators' decisions stay."
        )
    if "coders_per_review" in changes:
        _change_coders(study, coders_before)
    if changes:
        actor.log("changed the settings", **changes)
    if changes.keys() & {"coders_per_review", "policy"}:
        settle_again(study)
    actor.study = study


def settle_again(study: Study) -> None:
    """For a change, already logged, to how codings become gold. The workers finish a large study."""
    if after := _settle_some(study, after=0):
        # The event keeps this apart from the job of an earlier change, which may be half-way through.
        enqueue(JOB, study, after=after, event=study.events.latest("pk").pk)


def _change_coders(study: Study, before: int) -> None:
    """Batches that had the study's number on every review follow it; others were given their own."""
    batch_ids = list(study.batches.filter(coders=before, overlap_percent=100).values_list("pk", flat=True))
    unfinished = Q(stage__in=[Stage.CODING, Stage.SKIPPED])
    if before == 1:
        # Otherwise finished reviews keep their number: more coders on disputes alone would skew agreement.
        unfinished |= Q(coders_needed=1)
    _affected(study).filter(unfinished, batch__in=batch_ids).update(coders_needed=study.coders_per_review)
    study.batches.filter(pk__in=batch_ids).update(coders=study.coders_per_review)


def _affected(study: Study) -> QuerySet[Review]:
    stands = Q(gold__decided_by__isnull=False) | Q(gold__method__in=policies.AUTOMATIC[study.policy])
    return study.reviews.exclude(stage=Stage.POOL).exclude(stands)


@transaction.atomic
def _settle_some(study: Study, after: int) -> int | None:
    """Returns where to go on from, if there may be more."""
    waiting = _affected(study).filter(pk__gt=after).order_by("pk").values_list("pk", flat=True)
    review_ids = list(waiting[:REVIEWS_A_STEP])
    settle(lock(review_ids))
    return review_ids[-1] if len(review_ids) == REVIEWS_A_STEP else None


@step_of(JOB, "Applying the changed settings", cancellable=False)
def _settle_the_rest(job: Job) -> bool:
    after = _settle_some(Study.objects.get(jobs=job), job.result or job.params["after"])
    job.result = after or job.result
    return after is not None
