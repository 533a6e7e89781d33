"""What every page of a study shares."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.forms import BaseForm
from django.http import Http404, HttpRequest
from django.http.response import HttpResponseBase

from annotation.errors import Forbidden, Refusal
from annotation.members.actions import memberships
from annotation.models import Role

View = Callable[..., HttpResponseBase]


def signed_in(request: HttpRequest) -> User:
    assert isinstance(request.user, User)  # LoginRequiredMiddleware has seen to it
    return request.user


def site_address(request: HttpRequest) -> str:
    """What a link begins with, if it is to be followed from outside the site."""
    return settings.PUBLIC_URL or request.build_absolute_uri("/").rstrip("/")


def study_view(role: Role) -> Callable[[View], View]:
    """Turns the URL's `study_id` into the visitor's `member`, who must have `role`.

    Templates get `member` and `study`. To outsiders, the study does not exist.
    """

    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: HttpRequest, study_id: int, **arguments: Any) -> HttpResponseBase:
            member = memberships(signed_in(request)).filter(study=study_id).first()
            if member is None:
                raise Http404
            request.member = member  # type: ignore[attr-defined]
            member.require(role)
            return view(request, member, **arguments)

        return guarded

    return decorate


def study_context(request: HttpRequest) -> dict[str, Any]:
    member = getattr(request, "member", None)
    return {"member": member, "study": member.study} if member else {}


@contextmanager
def refusals_on(form: BaseForm) -> Iterator[None]:
    """Shows a refusal on the form, so that what was typed is kept."""
    try:
        yield
    except Forbidden:
        raise
    except Refusal as refusal:
        form.add_error(None, str(refusal))
