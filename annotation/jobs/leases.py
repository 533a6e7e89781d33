"""Who has a job. One whose lease runs out is sent again, so a lost message or worker loses nothing."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta

import psutil
from django.db import Error, connection
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from annotation.jobs.kinds import KINDS, paced
from annotation.jobs.workers import this_machine
from annotation.models.jobs import UNFINISHED, Job

LEASE = timedelta(seconds=20)
RENEWAL_SECONDS = 4


def new_lease() -> datetime:
    return timezone.now() + LEASE


def held(job: Job) -> QuerySet[Job]:
    """The job's row, until it is cancelled or given to another worker."""
    return Job.objects.filter(pk=job.pk, turn=job.turn, state=Job.State.RUNNING)


@contextmanager
def renewing(job: Job) -> Iterator[None]:
    """Keeps the lease for as long as this process lives, however long a step takes."""
    over = threading.Event()

    def renew() -> None:
        while not over.wait(RENEWAL_SECONDS):
            with suppress(Error):  # the next try may fare better
                held(job).update(held_until=new_lease())
            connection.close()

    threading.Thread(target=renew, daemon=True).start()
    try:
        yield
    finally:
        over.set()


def free_to_run() -> QuerySet[Job]:
    """Unfinished jobs, less those that must wait for an earlier one."""
    unfinished = Job.objects.filter(state__in=UNFINISHED)
    earlier = unfinished.filter(study=OuterRef("study"), kind=OuterRef("kind"), pk__lt=OuterRef("pk"))
    in_order = [name for name, kind in KINDS.items() if kind.in_order]
    return unfinished.exclude(Exists(earlier), kind__in=in_order)


def take_due(*, long: bool = False) -> Iterator[int]:
    """The jobs to hand out now: new ones, and those whose message or worker was lost."""
    due = free_to_run().filter(Q(held_until=None) | Q(held_until__lt=timezone.now()))
    due = due.filter(kind__in=paced("long")) if long else due.exclude(kind__in=paced("long"))
    for job_id in list(due.order_by("pk").values_list("pk", flat=True)):
        if due.filter(pk=job_id).update(state=Job.State.QUEUED, held_until=new_lease()):
            yield job_id


def free_from_the_dead() -> None:
    """A process on this machine can be seen to be gone, so its job need not wait for the lease to end."""
    here = Job.objects.filter(state=Job.State.RUNNING, holder__startswith=this_machine())
    for job in here.only("turn", "holder"):
        if not psutil.pid_exists(int(job.holder.removeprefix(this_machine()))):
            held(job).update(held_until=None)


def start_afresh() -> None:
    """For a worker that starts: its forerunner's end was no job's fault, and took its messages with it."""
    Job.objects.filter(state__in=UNFINISHED).update(failures=0)
    Job.objects.filter(state=Job.State.QUEUED).update(held_until=None)
