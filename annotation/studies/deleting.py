"""A deleted study is first only hidden, so that a mistake can be undone."""

from datetime import timedelta

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from annotation.erasure.actions import empty_the_log
from annotation.erasure.purging import purge
from annotation.errors import Refusal
from annotation.jobs.running import enqueue, step_of
from annotation.models import Job, Member, Review, Role, Study

GRACE = timedelta(days=30)
REVIEWS_PER_STEP = 200


@transaction.atomic
def delete_study(actor: Member, typed_name: str) -> None:
    actor.require(Role.MANAGER)
    study = actor.study
    if typed_name.split() != study.name.split():
        raise Refusal(f"To delete the study, type its name exactly: {study.name}")
    Study.objects.filter(pk=study.pk).update(kept_until=timezone.now() + GRACE)
    actor.log("deleted the study")


def restorable(user: User) -> QuerySet[Member]:
    """The user's places as a manager of deleted studies."""
    managed = user.memberships.filter(active=True, role=Role.MANAGER)
    return managed.filter(study__kept_until__gt=timezone.now()).select_related("study")


@transaction.atomic
def restore_study(user: User, study_id: int) -> Study:
    if (manager := restorable(user).filter(study=study_id).first()) is None:
        raise Refusal("You have no such study to restore.")
    Study.objects.filter(pk=study_id).update(kept_until=None)
    manager.log("restored the study")
    return manager.study


def queue_purges() -> None:
    for study in Study.objects.filter(kept_until__lte=timezone.now()):
        enqueue("purge", study)


@step_of("purge", "Removing the deleted study", cancellable=False)
@transaction.atomic
def purge_next(job: Job) -> bool:
    if review_ids := list(
        Review.objects.filter(study=job.study).values_list("pk", flat=True)[:REVIEWS_PER_STEP]
    ):
        purge(Review, review_ids)
        return True
    purge(Study, [job.study_id])  # this job too
    transaction.on_commit(empty_the_log)
    return False
