"""Who is in a study: invitations, roles and leaving."""

import hashlib
import secrets
from datetime import timedelta

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from annotation.batches.sharing import keep_overlap
from annotation.coding.blindness import expose_to_own_imports
from annotation.coding.claims import release
from annotation.errors import Refusal
from annotation.models import Invitation, Member, Role, Study

INVITATION_LIFE = timedelta(days=14)


def memberships(user: User) -> QuerySet[Member]:
    """The user's places in studies. An administrator gains one in each study that a command made."""
    if user.is_superuser:
        for study in Study.objects.filter(made_by_command=True).exclude(members__user=user):
            study.members.get_or_create(user=user, defaults={"name": user.username, "role": Role.MANAGER})
    return user.memberships.filter(active=True, study__kept_until=None).select_related("study")


@transaction.atomic
def invite(actor: Member, role: Role, note: str = "") -> str:
    """Returns the token for a single-use link. Only its hash is kept."""
    actor.require(Role.MANAGER)
    token = secrets.token_urlsafe(24)
    actor.study.invitations.create(
        role=role, note=note, token_hash=_hash(token), expires_at=timezone.now() + INVITATION_LIFE
    )
    actor.log("made an invitation", role=role.label)
    return token


@transaction.atomic
def revoke(actor: Member, invitation_id: int) -> None:
    actor.require(Role.MANAGER)
    if open_invitations().filter(study=actor.study, pk=invitation_id).update(expires_at=timezone.now()):
        actor.log("revoked an invitation", invitation=invitation_id)


def open_invitations() -> QuerySet[Invitation]:
    return Invitation.objects.filter(used_by=None, expires_at__gt=timezone.now(), study__kept_until=None)


def find_invitation(token: str) -> Invitation:
    invitation = open_invitations().filter(token_hash=_hash(token)).first()
    if invitation is None:
        raise Refusal("This invitation has been used or has expired. Ask the study's manager for a new link.")
    return invitation


@transaction.atomic
def accept(user: User, token: str) -> Member:
    invitation = find_invitation(token)
    member, is_new = invitation.study.members.get_or_create(user=user, defaults={"name": user.username})
    if member.active and not is_new:
        # A manager who tries the link must not use it up.
        raise Refusal(
            f"You are already in “{invitation.study.name}”. Pass this link to the person it is for."
        )
    if not Invitation.objects.filter(pk=invitation.pk, used_by=None).update(used_by=member):
        raise Refusal("Someone has just used this invitation. Ask the study's manager for a new link.")
    member.role, member.active = invitation.role, True
    member.save()
    expose_to_own_imports(member)
    keep_overlap(member)
    member.log("joined", role=member.get_role_display())
    return member


@transaction.atomic
def change_role(actor: Member, member: Member, role: Role) -> None:
    _require_manager_of(actor, member)
    member.role = role
    member.save(update_fields=["role"])
    keep_overlap(actor)
    actor.log("changed a role", member=member.pk, role=role.label)


@transaction.atomic
def remove(actor: Member, member: Member) -> None:
    """Their codings stay, and their claims go back to the queue."""
    _require_manager_of(actor, member)
    member.active = False
    member.save(update_fields=["active"])
    release(member.assignments.all())
    actor.log("removed a member", member=member.pk)


def _require_manager_of(actor: Member, member: Member) -> None:
    actor.require(Role.MANAGER)
    if member.pk == actor.pk:
        # So a study always keeps a manager.
        raise Refusal("Ask another manager to change your own place in the study.")


def _hash(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
