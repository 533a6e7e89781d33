"""Queueing and running jobs.

A job is a series of steps, each under a second and safe to run twice. So a killed worker loses
nothing, and a long job gives way to a short one between steps.
"""

import logging
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from typing import Any

from django.db import IntegrityError, InterfaceError, OperationalError
from django.db.models import F, QuerySet
from django.utils import timezone

from annotation.errors import Refusal
from annotation.jobs.kinds import KINDS, Kind, Pace, paced
from annotation.jobs.leases import free_to_run, held, new_lease, renewing
from annotation.jobs.workers import this_process
from annotation.models import Study
from annotation.models.jobs import STOPPED, UNFINISHED, Job
from annotation.outages import DISK_FULL, disk_is_full

Step = Callable[[Job], bool]

STEPS: dict[str, Step] = {}
MOST_FAILURES = 5

log = logging.getLogger(__name__)


class Stopped(BaseException):
    """The job was cancelled, or is now another worker's. No `except Exception` in a step swallows this."""


def step_of(
    kind: str, title: str = "", *, pace: Pace = "usual", cancellable: bool = True, in_order: bool = False
) -> Callable[[Step], Step]:
    """Registers a step. It may set `job.done`, `.total` and `.result`, and returns whether work is left."""

    def register(step: Step) -> Step:
        STEPS[kind] = step
        KINDS[kind] = Kind(title or kind.replace("_", " ").capitalize(), pace, cancellable, in_order)
        return step

    return register


def enqueue(kind: str, study: Study, **params: Any) -> Job:
    """Asks for a job, in the caller's transaction. An unfinished or stopped one takes the new work on."""
    same = Job.objects.filter(study=study, kind=kind, params=params, state__in=[*UNFINISHED, *STOPPED])
    if job := same.first():
        if job.state in STOPPED and resume(same):
            job.refresh_from_db()
        if same.update(requests=F("requests") + 1):  # or else it has just ended
            return job
    return Job.objects.create(study=study, kind=kind, params=params)


def resume(jobs: QuerySet[Job]) -> int:
    return jobs.filter(state__in=STOPPED).update(state=Job.State.QUEUED, failures=0, error="", ended_at=None)


def report(job: Job) -> None:
    """Saves progress from inside a step, and ends the step if the job has been stopped.

    Called last in a step's transaction, it makes the work and its count stand or fall together.
    """
    if not held(job).update(**_progress(job)):
        raise Stopped


def run(job_id: int, *, give_way: bool = True) -> None:
    """Runs a job, unless someone else has it, until it ends or another is waiting."""
    queued = Job.objects.filter(pk=job_id, state=Job.State.QUEUED)
    if (job := queued.select_related("study").first()) is None:
        return
    queued = queued.filter(turn=job.turn)
    job.state, job.turn, job.failures = Job.State.RUNNING, job.turn + 1, job.failures + 1
    claim = {"holder": this_process(), "held_until": new_lease()}
    if not queued.update(state=job.state, turn=job.turn, failures=job.failures, **claim):
        return
    try:
        if job.failures > MOST_FAILURES:
            raise Refusal(f"It was cut short {MOST_FAILURES} times at the same point.")
        with renewing(job), suppress(Stopped):
            _take_steps(job, give_way)
        Job.objects.filter(pk=job_id, turn=job.turn, state=Job.State.CANCELLED).update(held_until=None)
    except Refusal as refusal:
        _fail(job, str(refusal))
    except Exception as error:
        # An error's own message may quote a review, so only its type and place are kept.
        name, place = type(error).__name__, "".join(traceback.format_tb(error.__traceback__))
        if disk_is_full(error):
            _fail(job, DISK_FULL)
        elif isinstance(error, OperationalError | InterfaceError):
            raise  # usually passing, so the job is sent again when its lease ends
        elif isinstance(error, IntegrityError) and job.failures < MOST_FAILURES:
            held(job).update(state=Job.State.QUEUED, held_until=None)  # it may have raced another change
        else:
            log.error("Job %s failed with %s\n%s", job_id, name, place)
            _fail(job, f"It met a fault in the program ({name}). The worker's log says where.")


def _take_steps(job: Job, give_way: bool) -> None:
    mine = held(job)
    waiting = free_to_run().filter(state=Job.State.QUEUED).exclude(kind__in=paced("long"))
    waiting = waiting.exclude(kind=job.kind, study=job.study_id)
    while requests := mine.values_list("requests", flat=True).first():
        more = STEPS[job.kind](job)
        job.failures = 0
        progress = _progress(job) | {"failures": 0}
        ending = {"state": Job.State.DONE, "ended_at": timezone.now()}
        if not more and mine.filter(requests=requests).update(**ending, **progress):
            return
        if give_way and waiting.exists() and mine.update(state=Job.State.QUEUED, held_until=None, **progress):
            return
        # Saved even if it was cancelled meanwhile, so that it resumes from here.
        Job.objects.filter(pk=job.pk, turn=job.turn).update(**progress)


def _progress(job: Job) -> dict[str, Any]:
    return {"done": job.done, "total": job.total, "result": job.result}


def _fail(job: Job, reason: str) -> None:
    held(job).update(state=Job.State.FAILED, error=reason, held_until=None, ended_at=timezone.now())


def run_urgent() -> None:
    """Runs the jobs that someone is waiting for, without their waiting in the broker's line."""
    urgent = Job.objects.filter(state=Job.State.QUEUED, kind__in=paced("urgent"))
    for job_id in list(urgent.order_by("pk").values_list("pk", flat=True)):
        run(job_id)


def run_pending(study: Study) -> None:
    """Runs a study's queued jobs here and now, for a command that needs their results."""
    while job := study.jobs.filter(state=Job.State.QUEUED).order_by("pk").first():
        run(job.pk, give_way=False)


def finish(jobs: QuerySet[Job]) -> None:
    """Sees these jobs to their end: runs those that nobody has, and waits for those that a worker has."""
    while jobs.filter(state__in=UNFINISHED).exists():
        jobs.filter(state=Job.State.RUNNING, held_until__lt=timezone.now()).update(state=Job.State.QUEUED)
        if job := jobs.filter(state=Job.State.QUEUED).order_by("pk").first():
            run(job.pk, give_way=False)
        else:
            time.sleep(0.2)


def forget_finished() -> None:
    Job.objects.filter(state=Job.State.DONE, ended_at__lt=timezone.now() - timedelta(days=7)).delete()
