from datetime import datetime

import msgspec
from django.shortcuts import get_object_or_404
from msgspec import UNSET, UnsetType
from rest_framework.request import Request

from annotation.jobs import actions, workers
from annotation.models import Job, Member, Role
from drugreviews.api.operations import operation
from drugreviews.api.paging import Page, Paged, page_of
from drugreviews.api.shapes import filled


class JobInfo(msgspec.Struct):
    id: int
    kind: str
    title: str
    state: Job.State
    done: int
    total: int | None
    error: str
    can_cancel: bool
    can_retry: bool
    created_at: datetime
    ended_at: datetime | None


class JobQuery(Paged, kw_only=True):
    state: Job.State | UnsetType = UNSET
    kind: str = ""


class Workers(msgspec.Struct):
    alive: int


@operation(Role.MANAGER)
def list_jobs(request: Request, member: Member, query: JobQuery) -> Page[JobInfo]:
    """The study's background work."""
    wanted = {name: value for name in ("state", "kind") if (value := getattr(query, name))}
    jobs = actions.jobs_of(member).filter(**wanted)
    return page_of(request, query, jobs, lambda page: [filled(JobInfo, job) for job in page.defer("result")])


@operation(Role.MANAGER)
def get_job(member: Member, job_id: int) -> JobInfo:
    """How far a job has got."""
    return filled(JobInfo, _found(member, job_id))


@operation(Role.MANAGER)
def cancel_job(member: Member, job_id: int) -> JobInfo:
    """Stop a job. What it has done stays."""
    actions.cancel(member, _found(member, job_id).pk)
    return filled(JobInfo, _found(member, job_id))


@operation(Role.MANAGER)
def retry_job(member: Member, job_id: int) -> JobInfo:
    """Carry on with a job that failed or was cancelled."""
    actions.retry(member, _found(member, job_id).pk)
    return filled(JobInfo, _found(member, job_id))


@operation(Role.MANAGER)
def count_workers() -> Workers:
    """How many workers are running. With none, jobs wait."""
    return Workers(workers.alive().count())


def _found(member: Member, job_id: int) -> Job:
    return get_object_or_404(actions.jobs_of(member), pk=job_id)
