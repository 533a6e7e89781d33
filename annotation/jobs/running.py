"""Queueing and running jobs.

A job is a series of steps, each under a second and safe to run twice. So a killed worker loses
nothing, and a long job gives way to a short one between steps.
"""

import logging
from collections.abc import Callable
from datetime import timedelta
from typing import Any

from django.db import DatabaseError, close_old_connections
from django.db.models import F, Q
from django.utils import timezone

from annotation.errors import Refusal
from annotation.models import Job, Study

Step = Callable[[Job], bool]

STEPS: dict[str, Step] = {}
LEASE = timedelta(seconds=60)
MOST_FAILURES = 5
UNFINISHED = [Job.State.QUEUED, Job.State.RUNNING]

log = logging.getLogger(__name__)


def step_of(kind: str) -> Callable[[Step], Step]:
    """Registers a step. It may set `job.done` and `job.result`, and returns whether more work is left."""

    def register(step: Step) -> Step:
        STEPS[kind] = step
        return step

    return register


def enqueue(kind: str, study: Study, **params: Any) -> None:
    """Asks for a job, in the caller's transaction. One that is under way takes the new work on."""
    same = Job.objects.filter(
        study=study, kind=kind, params=params, state__in=[*UNFINISHED, Job.State.FAILED]
    )
    same.filter(state=Job.State.FAILED).update(state=Job.State.QUEUED, failures=0, error="")
    if not same.update(requests=F("requests") + 1):
        Job.objects.create(study=study, kind=kind, params=params)


def take_due() -> list[int]:
    """The jobs to send to the broker now: new ones, and those whose message or worker was lost."""
    now = timezone.now()
    due = Job.objects.filter(Q(held_until=None) | Q(held_until__lt=now), state__in=UNFINISHED)
    return [
        job_id
        for job_id in list(due.order_by("pk").values_list("pk", flat=True))
        if due.filter(pk=job_id).update(state=Job.State.QUEUED, held_until=now + LEASE)
    ]


def take_all_back() -> None:
    """Spares a worker that starts from waiting out the leases of the one that it replaces."""
    Job.objects.filter(state__in=UNFINISHED).update(held_until=None, failures=0)


def forget_finished() -> None:
    Job.objects.filter(state=Job.State.DONE, created_at__lt=timezone.now() - timedelta(days=7)).delete()


def run(job_id: int, *, give_way: bool = True) -> None:
    """Runs a job, unless someone else has it, until it ends or another is waiting."""
    claimed = Job.objects.filter(pk=job_id, state=Job.State.QUEUED).update(
        state=Job.State.RUNNING,
        turn=F("turn") + 1,
        failures=F("failures") + 1,
        held_until=timezone.now() + LEASE,
    )
    if not claimed:
        return
    job = Job.objects.select_related("study").get(pk=job_id)
    mine = Job.objects.filter(pk=job_id, turn=job.turn, state=Job.State.RUNNING)
    waiting = Job.objects.filter(state=Job.State.QUEUED).exclude(kind=job.kind, study=job.study_id)
    try:
        if job.failures > MOST_FAILURES:
            raise Refusal(f"It was cut short {MOST_FAILURES} times at the same point.")
        while requests := mine.values_list("requests", flat=True).first():
            more = STEPS[job.kind](job)
            progress = {"done": job.done, "result": job.result, "failures": 0}
            if not more and mine.filter(requests=requests).update(state=Job.State.DONE, **progress):
                return
            if give_way and waiting.exists():
                mine.update(state=Job.State.QUEUED, held_until=None, **progress)
                return
            mine.update(held_until=timezone.now() + LEASE, **progress)
    except DatabaseError as error:
        # Usually a passing fault, so the job is left to be sent again when its lease ends.
        log.warning("Job %s was interrupted by %s", job_id, type(error).__name__)
        close_old_connections()
    except Refusal as refusal:
        mine.update(state=Job.State.FAILED, error=str(refusal), held_until=None)
    except Exception as error:
        log.exception("Job %s failed", job_id)
        mine.update(state=Job.State.FAILED, error=f"{type(error).__name__}: {error}", held_until=None)


def run_pending(study: Study) -> None:
    """Runs a study's queued jobs here and now, for a command that needs their results."""
    while job := study.jobs.filter(state=Job.State.QUEUED).order_by("pk").first():
        run(job.pk, give_way=False)
