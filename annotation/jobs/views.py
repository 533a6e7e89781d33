from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from annotation.jobs import actions, workers
from annotation.models import Member, Role
from annotation.pages import study_view

PER_PAGE = 25


@study_view(Role.MANAGER)
def jobs(request: HttpRequest, member: Member) -> HttpResponse:
    page = Paginator(actions.jobs_of(member).defer("result"), PER_PAGE)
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
