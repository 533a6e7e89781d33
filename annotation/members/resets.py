"""Links that set a new password. They are handed over in person, since a lab may have no mail server."""

from django.contrib.auth.models import User
from django.contrib.auth.tokens import default_token_generator
from django.urls import reverse
from django.utils.http import urlsafe_base64_encode

from annotation.errors import Forbidden
from annotation.models import Member, Role


def reset_path(user: User) -> str:
    """It stops working when the password changes, when they sign in, or when it expires."""
    arguments = [urlsafe_base64_encode(str(user.pk).encode()), default_token_generator.make_token(user)]
    return reverse("reset_password", args=arguments)


def offer_reset(actor: Member, member: Member) -> str:
    """Whoever holds the link can take the account, so it must open no door that is closed to the actor."""
    actor.require(Role.MANAGER)
    assert actor.user
    assert member.user
    managed = actor.user.memberships.filter(active=True, role=Role.MANAGER).values("study")
    elsewhere = member.user.memberships.filter(active=True).exclude(study__in=managed)
    if not actor.user.is_superuser and (member.user.is_superuser or elsewhere.exists()):
        raise Forbidden(
            f"{member.name}’s account reaches studies that you do not manage. "
            "Ask the site’s administrator to run “drugreviews reset_password”."
        )
    actor.log("made a password reset link", member=member.pk)
    return reset_path(member.user)
