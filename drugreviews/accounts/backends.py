from ipaddress import ip_address
from typing import Any

from django.contrib.auth.backends import ModelBackend
from django.contrib.auth.models import User
from django.http import HttpRequest

NAME = f"{__name__}.AnyCaseBackend"


class AnyCaseBackend(ModelBackend):
    """Phones capitalise the first letter. Signing up already refuses names that differ only in case."""

    def authenticate(
        self,
        request: HttpRequest | None,
        username: str | None = None,
        password: str | None = None,
        **kwargs: Any,
    ) -> User | None:
        stored = User.objects.filter(username__iexact=username).values_list("username", flat=True).first()
        return super().authenticate(request, stored or username, password, **kwargs)


def throttled_name(request: HttpRequest, credentials: dict[str, Any] | None) -> str:
    """Wrong passwords count against one name, however it is spelt."""
    return str((credentials or request.POST).get("username") or "").strip().casefold()


def address_from_proxy(request: HttpRequest) -> str | None:
    """The last one is the proxy's own word. Visitors can make up those before it."""
    address = request.headers.get("X-Forwarded-For", "").rpartition(",")[2].strip()
    try:
        return str(ip_address(address))
    except ValueError:
        return request.META.get("REMOTE_ADDR")
