"""The jobs that a Models page is waiting for: their progress, their failures, and cancelling them."""

from datetime import timedelta
from typing import Any

from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from annotation.jobs import actions
from annotation.jobs.workers import alive
from annotation.models import Job, Member, Role, Study
from annotation.models.jobs import UNFINISHED
from annotation.pages import study_view

FAILURES_SHOWN_FOR = timedelta(hours=12)


def waiting_for(study: Study, *kinds: str) -> dict[str, Any]:
    """What `learning/jobs.html` takes. Call it before reading what the jobs make: one may end meanwhile."""
    recent = Q(state__in=UNFINISHED) | Q(ended_at__gt=timezone.now() - FAILURES_SHOWN_FOR)
    jobs = list(study.jobs.filter(recent, kind__in=kinds).order_by("ended_at", "pk"))
    running = [job for job in jobs if job.unfinished]
    # A failure is told until the same thing is tried again.
    last = {(job.kind, job.params.get("learner")): job for job in [*jobs, *running]}
    return _under_way(running) | {"failed": [job for job in last.values() if job.state == Job.State.FAILED]}


def _under_way(jobs: list[Job]) -> dict[str, Any]:
    return {"running": jobs, "no_worker": bool(jobs) and not alive().exists()}


@study_view(Role.MANAGER)
def progress(request: HttpRequest, member: Member) -> HttpResponse:
    """When one of the jobs has ended, the whole page is out of date."""
    watched = set(request.GET.getlist("job"))
    unfinished = member.study.jobs.filter(state__in=UNFINISHED).order_by("pk")
    running = [job for job in unfinished if str(job.pk) in watched]
    if len(running) < len(watched):
        return HttpResponseClientRefresh()
    return render(request, "learning/jobs.html", _under_way(running))


@require_POST
@study_view(Role.MANAGER)
def cancel(request: HttpRequest, member: Member, job_id: int) -> HttpResponse:
    actions.cancel(member, job_id)
    return HttpResponseClientRefresh()
