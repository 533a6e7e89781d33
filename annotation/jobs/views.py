from django.core.paginator import Paginator
from django.db.models import Max, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from annotation.jobs import actions, workers
from annotation.models import Job, Member, Role
from annotation.pages import study_view

PER_PAGE = 25


@study_view(Role.MANAGER)
def jobs(request: HttpRequest, member: Member) -> HttpResponse:
    # Each new gold review ends a job of scoring, and those would bury all the others.
    last_done = member.study.jobs.filter(state=Job.State.DONE).values("kind").annotate(last=Max("pk"))
    listed = actions.jobs_of(member).filter(~Q(state=Job.State.DONE) | Q(pk__in=last_done.values("last")))
    page = Paginator(listed.defer("result"), PER_PAGE)
    context = {"page": page.get_page(request.GET.get("page")), "workers": workers.alive().count()}
    return render(request, "jobs/list.html", context)


@require_POST
@study_view(Role.MANAGER)
def cancel(request: HttpRequest, member: Member, job_id: int) -> HttpResponse:
    actions.cancel(member, job_id)
    return redirect("jobs", member.study_id)


@require_POST
@study_view(Role.MANAGER)
def retry(request: HttpRequest, member: Member, job_id: int) -> HttpResponse:
    actions.retry(member, job_id)
    return redirect("jobs", member.study_id)
