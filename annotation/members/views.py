from django import forms
from django.contrib import messages
from django.db.models import Count, Q
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from annotation.members import actions
from annotation.members.resets import offer_reset
from annotation.models import Member, Role
from annotation.pages import site_address, study_view

LOOPBACK = ("localhost", "127.0.0.1", "[::1]")


class RoleForm(forms.Form):
    role = forms.TypedChoiceField(choices=Role, coerce=lambda value: Role(int(value)))


class InviteForm(RoleForm):
    note = forms.CharField(label="Who is it for?", required=False, max_length=150)


@study_view(Role.MANAGER)
def members(request: HttpRequest, member: Member) -> HttpResponse:
    # In a consensus study, coders settle their own disputes.
    usual = {"role": Role.ADJUDICATOR if member.study.consensus else Role.CODER}
    form, link = InviteForm(request.POST or None, initial=usual), ""
    site = site_address(request)
    if form.is_valid():
        link = site + reverse("join", args=[actions.invite(member, **form.cleaned_data)])
        form = InviteForm(initial=usual)
    people = member.study.members.exclude(kind=Member.Kind.OPERATOR).annotate(
        coded=Count("assignments", filter=Q(assignments__independent__isnull=False))
    )
    context = {
        "form": form,
        "link": link,
        "local_only": site.partition("//")[2].startswith(LOOPBACK),
        "people": people.order_by("-active", "-role", "name"),
        "invitations": actions.open_invitations().filter(study=member.study).order_by("pk"),
        "roles": list(Role),
    }
    return render(request, "members/list.html", context)


@require_POST
@study_view(Role.MANAGER)
def change_role(request: HttpRequest, member: Member, member_id: int) -> HttpResponse:
    person, form = _person(member, member_id), RoleForm(request.POST)
    if form.is_valid():
        actions.change_role(member, person, form.cleaned_data["role"])
        messages.success(request, f"{person.name} now has the {person.get_role_display().lower()} role.")
    return redirect("members", member.study_id)


@require_POST
@study_view(Role.MANAGER)
def remove(request: HttpRequest, member: Member, member_id: int) -> HttpResponse:
    person = _person(member, member_id)
    actions.remove(member, person)
    messages.success(request, f"{person.name} has left the study. Their codings stay.")
    return redirect("members", member.study_id)


@require_POST
@study_view(Role.MANAGER)
def revoke(request: HttpRequest, member: Member, invitation_id: int) -> HttpResponse:
    actions.revoke(member, invitation_id)
    messages.success(request, "That link no longer works.")
    return redirect("members", member.study_id)


@require_POST
@study_view(Role.MANAGER)
def reset_link(request: HttpRequest, member: Member, member_id: int) -> HttpResponse:
    person = _person(member, member_id)
    if not (person.active and person.user):
        raise Http404
    link = site_address(request) + offer_reset(member, person)
    return render(request, "members/reset_link.html", {"person": person, "link": link})


def _person(member: Member, member_id: int) -> Member:
    return get_object_or_404(member.study.members, pk=member_id, kind=Member.Kind.PERSON)
