"""The one shape of every error under /api/."""

import logging
import math
from typing import Any

import msgspec
from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import SuspiciousOperation
from django.forms import BaseForm
from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.csrf import csrf_exempt
from rest_framework import exceptions

from annotation.errors import Refusal
from annotation.outages import outage

ERRORS = {
    400: ("malformed", "The request does not match this schema."),
    401: ("unauthenticated", "The token is missing, unknown or revoked."),
    403: ("forbidden", "Your role does not allow this."),
    404: ("not_found", "There is no such thing, or it is in a study that you are not in."),
    405: ("wrong_method", "This address does not take this method."),
    409: ("conflict", "Someone else got there first. Read it again."),
    413: ("too_large", "The body is over the limit."),
    415: ("wrong_type", "The body is not of the type that this takes."),
    422: ("refused", "The request is well formed, but cannot be met. The message says why."),
    429: ("too_many", "Over the rate limit. Wait for as many seconds as `Retry-After` says."),
    500: ("fault", "Something went wrong on the server. Its log has the details."),
    503: ("unavailable", "The disk is full, or the database cannot be reached. Try again later."),
}


class Error(msgspec.Struct):
    """`error` is for people, and `code` for programs."""

    error: str
    code: str


class Malformed(exceptions.APIException):
    status_code = 400


class TooLarge(exceptions.APIException):
    status_code = 413


def cleaned(form: BaseForm) -> dict[str, Any]:
    """What a page's form makes of its data, so that the API keeps to the same rules."""
    if not form.is_valid():
        raise Refusal(" ".join(f"{name}: {each}" for name, faults in form.errors.items() for each in faults))
    return form.cleaned_data


def as_json(content: object, status: int = 200) -> HttpResponse:
    return HttpResponse(msgspec.json.encode(content), "application/json", status)


def as_response(fault: Exception, context: object = None) -> HttpResponse:
    if isinstance(fault, Refusal):
        return _error(422 if fault.status == Refusal.status else fault.status, str(fault))
    if isinstance(fault, Http404):
        return _error(404)
    if isinstance(fault, SuspiciousOperation):  # such as thousands of fields or files
        return _error(400)
    if not isinstance(fault, exceptions.APIException):
        logging.getLogger("django.request").error("An API request failed", exc_info=fault)
        return _error(503, reason) if (reason := outage(fault)) else _error(500)
    response = _error(fault.status_code, str(fault.detail))
    if challenge := getattr(fault, "auth_header", None):
        response["WWW-Authenticate"] = challenge
    if wait := getattr(fault, "wait", None):
        response["Retry-After"] = math.ceil(wait)
    return response


@csrf_exempt
@login_not_required
def unknown_route(request: HttpRequest) -> HttpResponse:
    return _error(404, "The API has no such address. They are listed at /api/docs/, and end with a slash.")


def _error(status: int, message: str = "") -> HttpResponse:
    code, meaning = ERRORS[status]
    return as_json(Error(message or meaning, code), status)
