"""Ways to gold for a study that has too few people for its settings."""

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet

from annotation.batches.sharing import people
from annotation.chunks import chunks
from annotation.coding.routing import open_to
from annotation.coding.turns import take_turn
from annotation.gold.settling import lock, settle, work_on
from annotation.gold.study_settings import Settings
from annotation.models import Assignment, Coding, Member, Policy, Review, Role, Stage, Study


def fitting_settings(study: Study) -> Settings | None:
    """Settings under which the study's people can reach gold by themselves, if they cannot as it is."""
    size = people(study).count()
    if size >= study.coders_per_review + (not study.consensus):
        return None
    policy = Policy.SINGLE if size == 1 else study.policy
    return Settings(study.name, study.description, size, policy, consensus=True)


def short_of_coders(study: Study) -> QuerySet[Review]:
    """Once no coder has a seat left to take: the reviews that were coded or skipped, but by too few."""
    unfilled = study.reviews.filter(stage=Stage.CODING, open_seats__gt=0)
    # Managers and adjudicators who have kept out of the coding are waited for only if the team needs them.
    coders = people(study).filter(Q(role=Role.CODER) | Exists(Coding.objects.filter(coder=OuterRef("pk"))))
    if len(coders) < study.coders_per_review:
        coders = people(study)
    if any(open_to(coder, unfilled).exists() for coder in coders):
        return unfilled.none()
    work = Assignment.objects.filter(coder__study=study, purpose=Assignment.Purpose.WORK)
    done = work.counted() | work.filter(state=Assignment.State.SKIPPED)
    held = work.filter(expires_at__isnull=False)
    return unfilled.filter(pk__in=done.values("review")).exclude(pk__in=held.values("review"))


@transaction.atomic
def make_do(actor: Member) -> int:
    """Settles those reviews on the codings that they have, or as skipped if they have none. Says how many."""
    actor.require(Role.MANAGER)
    take_turn(actor)
    review_ids = sorted(short_of_coders(actor.study).values_list("pk", flat=True))
    for chunk in chunks(review_ids):
        reviews, works = lock(chunk), work_on(chunk)
        for review in reviews:
            review.coders_needed = len(works[review.pk].codings) or works[review.pk].skipped
        Review.objects.bulk_update(reviews, ["coders_needed"])
        settle(reviews)
    actor.log("went on with fewer codings", reviews=len(review_ids))
    return len(review_ids)
