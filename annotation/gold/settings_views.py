from django.contrib import messages
from django.forms import model_to_dict
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from annotation.gold import small_teams
from annotation.gold.forms import SettingsForm
from annotation.gold.study_settings import JOB, Settings, WouldWithdrawGold, change_settings
from annotation.jobs.running import UNFINISHED
from annotation.models import Member, Role
from annotation.pages import refusals_on, study_view


@study_view(Role.MANAGER)
def study_settings(request: HttpRequest, member: Member) -> HttpResponse:
    form, warning = SettingsForm(request.POST or None, initial=model_to_dict(member.study)), ""
    if form.is_valid():
        # The confirmation names its policy, in case another was picked after the warning.
        confirmed = request.POST.get("confirmed") == form.cleaned_data["policy"]
        with refusals_on(form):
            try:
                change_settings(member, Settings(**form.cleaned_data), withdraw_gold=confirmed)
            except WouldWithdrawGold as withdrawal:
                warning = str(withdrawal)
            else:
                messages.success(request, "The settings are saved.")
                return redirect("study_settings", member.study_id)
    context = {
        "form": form,
        "warning": warning,
        "settling": member.study.jobs.filter(kind=JOB, state__in=UNFINISHED).exists(),
        "fitting": None if form.is_bound else small_teams.fitting_settings(member.study),
    }
    return render(request, "gold/settings.html", context)


@require_POST
@study_view(Role.MANAGER)
def make_do(request: HttpRequest, member: Member) -> HttpResponse:
    messages.success(request, f"Reviews that no longer wait for a coder: {small_teams.make_do(member):,}.")
    return redirect("adjudication", member.study_id)
