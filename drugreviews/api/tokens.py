"""Making, finding and revoking the tokens that scripts sign in with."""

import hashlib
import secrets

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from annotation.errors import Refusal
from drugreviews.models import Token

PREFIX = "drv_"  # so that one is recognised if it turns up in a shared script
LONGEST_NAME = 80
MOST_TOKENS = 100


@transaction.atomic
def issue(user: User, name: str) -> str:
    """Returns the secret, which cannot be had again."""
    name = " ".join(name.split())
    if not 0 < len(name) <= LONGEST_NAME:
        raise Refusal(f"A token needs a name of 1 to {LONGEST_NAME} characters.")
    if user.tokens.count() >= MOST_TOKENS:
        raise Refusal(f"An account can have {MOST_TOKENS} tokens. Revoke one first.")
    secret = PREFIX + secrets.token_urlsafe(32)
    user.tokens.create(name=name, secret_hash=_hash(secret), ending=secret[-4:])
    return secret


def revoke(user: User, token_id: int) -> None:
    user.tokens.filter(pk=token_id).delete()


def use(secret: str) -> Token | None:
    """Only the day of use is noted, so that a request seldom has to write."""
    tokens = Token.objects.filter(secret_hash=_hash(secret), user__is_active=True)
    token, today = tokens.select_related("user").first(), timezone.now().date()
    if token and token.last_used_on != today:
        Token.objects.filter(pk=token.pk).update(last_used_on=today)
    return token


def _hash(secret: str) -> str:
    """A secret is long and random, so a quick hash guards it as well as a slow one."""
    return hashlib.sha256(secret.encode()).hexdigest()
