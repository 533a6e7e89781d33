from datetime import datetime
from typing import Annotated

import msgspec
from django.contrib.auth.models import User
from django.shortcuts import get_object_or_404
from django.urls import reverse
from msgspec import UNSET, Meta, UnsetType
from rest_framework.request import Request

from annotation.batches.sharing import people
from annotation.members import actions
from annotation.members.views import InviteForm
from annotation.models import Invitation, Member, Role
from annotation.pages import site_address
from drugreviews.api.operations import operation
from drugreviews.api.paging import Page, Paged, page_of
from drugreviews.api.reading import Sent, shape_of
from drugreviews.api.shapes import RoleName, filled, role_called, role_name

NewInvitation = shape_of(InviteForm, "NewInvitation", role=(RoleName, "coder"))


class MemberInfo(msgspec.Struct):
    id: int
    study_id: int
    name: str
    role: RoleName
    kind: Annotated[Member.Kind, Meta(description="An imported coder has no account.")]
    active: bool
    joined_at: datetime


class MemberQuery(Paged, kw_only=True):
    role: RoleName | UnsetType = UNSET
    active: bool | UnsetType = UNSET


class RoleChange(Sent):
    role: RoleName


class InvitationInfo(msgspec.Struct):
    id: int
    role: RoleName
    note: str
    expires_at: datetime


class InvitationMade(InvitationInfo):
    link: Annotated[str, Meta(description="For a person to open. It is given only now.")]
    code: Annotated[str, Meta(description="For a script to accept.")]


class Acceptance(Sent):
    code: str


@operation(Role.MANAGER)
def list_members(request: Request, member: Member, query: MemberQuery) -> Page[MemberInfo]:
    """The people in a study, with those who have left and the coders named in files."""
    members = member.study.members.exclude(kind=Member.Kind.OPERATOR)
    if query.role:
        members = members.filter(role=role_called(query.role))
    if query.active is not UNSET:
        members = members.filter(active=query.active)
    return page_of(request, query, members, lambda page: map(_described, page))


@operation(Role.MANAGER)
def change_role(member: Member, member_id: int, body: RoleChange) -> MemberInfo:
    """Change someone's role."""
    person = get_object_or_404(people(member.study), pk=member_id)
    actions.change_role(member, person, role_called(body.role))
    return _described(person)


@operation(Role.MANAGER)
def remove_member(member: Member, member_id: int) -> None:
    """Remove someone from a study.

    Their codings stay, and the reviews that they hold go back to the queue.
    """
    actions.remove(member, get_object_or_404(people(member.study), pk=member_id))


@operation(Role.MANAGER)
def list_invitations(request: Request, member: Member, query: Paged) -> Page[InvitationInfo]:
    """The invitations that can still be used."""
    invitations = actions.open_invitations().filter(study=member.study)
    return page_of(request, query, invitations, lambda page: map(_invitation, page))


@operation(Role.MANAGER, status=201, body=NewInvitation)
def invite(request: Request, member: Member, body: Sent) -> InvitationMade:
    """Invite one person."""
    asked = body.given()
    code = actions.invite(member, role_called(asked["role"]), asked["note"])
    link = site_address(request) + reverse("join", args=[code])
    return filled(InvitationMade, _invitation(actions.find_invitation(code)), link=link, code=code)


@operation(Role.MANAGER)
def revoke_invitation(member: Member, invitation_id: int) -> None:
    """Revoke an invitation."""
    actions.revoke(member, get_object_or_404(member.study.invitations, pk=invitation_id).pk)


@operation(None, status=201)
def accept_invitation(user: User, body: Acceptance) -> MemberInfo:
    """Join a study, by an invitation's code."""
    return _described(actions.accept(user, body.code))


def _described(member: Member) -> MemberInfo:
    return filled(MemberInfo, member, role=role_name(member.role))


def _invitation(invitation: Invitation) -> InvitationInfo:
    return filled(InvitationInfo, invitation, role=role_name(invitation.role))
