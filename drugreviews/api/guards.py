"""Who is calling, and whether they call too often."""

import fcntl
import os
import struct
import time
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request
from rest_framework.throttling import BaseThrottle

from drugreviews.api import tokens
from drugreviews.models import Token

TALLY = struct.Struct("QQ")  # a minute, and the requests made in it


class BearerToken(BaseAuthentication):
    """Cookies count for nothing here, so another site cannot make a browser call the API."""

    def authenticate(self, request: Request) -> tuple[User, Token]:
        scheme, _, secret = request.META.get("HTTP_AUTHORIZATION", "").partition(" ")
        if scheme.lower() != "bearer":
            raise AuthenticationFailed("Send a token in the header “Authorization: Bearer TOKEN”.")
        if (token := tokens.use(secret.strip())) is None:
            raise AuthenticationFailed("This token is unknown or revoked. Make one under “API tokens”.")
        return token.user, token

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class RateLimit(BaseThrottle):
    """Counts in a locked file, which all web processes share. In the database it would hold coders up."""

    def allow_request(self, request: Request, view: Any) -> bool:
        operation = view.operations.get(request.method)
        kind = "heavy" if operation and operation.heavy else "usual"
        return count_request(f"{request.user.pk}-{kind}") <= settings.API_RATES[kind]

    def wait(self) -> float:
        return 60 - time.time() % 60


def count_request(name: str) -> int:
    """Adds one to this minute's tally, and returns it."""
    path = settings.HOME / "api-rates" / name
    path.parent.mkdir(exist_ok=True)
    path.touch()
    with path.open("r+b", buffering=0) as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        now = int(time.time() // 60)
        minute, count = TALLY.unpack(file.read(TALLY.size).ljust(TALLY.size, b"\0"))
        count = count + 1 if minute == now else 1
        os.pwrite(file.fileno(), TALLY.pack(now, count), 0)
    return count
