"""A study's home page: where the work stands, and what to do next."""

from typing import Any

from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from annotation.jobs import workers
from annotation.jobs.actions import retry_failed
from annotation.models import Assignment, Job, Member, Role
from annotation.models.jobs import STOPPED, UNFINISHED
from annotation.pages import study_view
from annotation.studies.progress import progress
from drugreviews.overview.next_step import next_step
from scoring.disagreements.listing import tally


@study_view(Role.CODER)
def overview(request: HttpRequest, member: Member) -> HttpResponse:
    study = member.study
    standing = progress(study)
    # Counted by stage, which leads SQLite to the small index of unprepared reviews.
    unprepared = sum(
        dict(study.reviews.filter(prepared=False).values_list("stage").annotate(Count("pk"))).values()
    )
    mine = member.assignments.filter(state=Assignment.State.SUBMITTED)
    context: dict[str, Any] = {
        "progress": standing,
        "next_step": next_step(member, standing),
        "prepared": standing.total - unprepared,
        "unprepared": unprepared,
        "my_count": mine.exclude(purpose=Assignment.Purpose.TRAINING).count(),
    }
    if member.can_manage:
        jobs = list(study.jobs.filter(state__in=[*UNFINISHED, *STOPPED]).order_by("pk"))
        context |= {
            "failed_job": next((job for job in jobs if job.state == Job.State.FAILED), None),
            "no_worker": not workers.alive().exists() and any(job.unfinished for job in jobs),
            "paused": any(job.state == Job.State.CANCELLED and job.kind == "prepare" for job in jobs),
            "people": study.members.filter(active=True).exclude(kind=Member.Kind.OPERATOR).count(),
            "codings": Assignment.objects.counted().filter(coder__study=study).count(),
            "tally": tally(study),
        }
    return render(request, "overview/page.html", context)


@require_POST
@study_view(Role.MANAGER)
def retry_jobs(request: HttpRequest, member: Member) -> HttpResponse:
    retry_failed(member)
    return redirect(member.study)
