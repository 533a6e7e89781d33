"""What a manager can do about the study's jobs."""

from django.db import transaction
from django.db.models import Case, QuerySet, When
from django.utils import timezone

from annotation.errors import Conflict, Refusal
from annotation.jobs.running import resume
from annotation.models import Member, Role
from annotation.models.jobs import STOPPED, UNFINISHED, Job


def jobs_of(actor: Member) -> QuerySet[Job]:
    """Those under way, then those that need a decision, then the rest; newest first."""
    actor.require(Role.MANAGER)
    rank = Case(When(state__in=UNFINISHED, then=0), When(state__in=STOPPED, then=1), default=2)
    return actor.study.jobs.order_by(rank, "-pk")


@transaction.atomic
def cancel(actor: Member, job_id: int) -> None:
    """Stops the job after the step in hand. What it has done stays, and `retry` carries on from there."""
    job = _job(actor, job_id)
    if job.unfinished and not job.can_cancel:
        raise Refusal("This job cannot be cancelled, since the study would be left half changed.")
    unfinished = Job.objects.filter(pk=job_id, state__in=UNFINISHED)
    unfinished.filter(state=Job.State.QUEUED).update(held_until=None)
    if not unfinished.update(state=Job.State.CANCELLED, ended_at=timezone.now()):
        raise Conflict("This job has already ended.")
    actor.log("cancelled a job", job=job.title)


@transaction.atomic
def retry(actor: Member, job_id: int) -> None:
    job = _job(actor, job_id)
    if not resume(Job.objects.filter(pk=job_id)):
        raise Conflict("Only a job that failed or was cancelled can be started again.")
    actor.log("restarted a job", job=job.title)


@transaction.atomic
def retry_failed(actor: Member) -> None:
    for job in jobs_of(actor).filter(state=Job.State.FAILED):
        retry(actor, job.pk)


def _job(actor: Member, job_id: int) -> Job:
    if (job := jobs_of(actor).filter(pk=job_id).first()) is None:
        raise Refusal("This study has no such job.")
    return job
