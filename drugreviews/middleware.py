import logging
from collections.abc import Callable
from typing import Any

from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils.deprecation import MiddlewareMixin

from annotation.errors import Refusal
from annotation.outages import outage

log = logging.getLogger(__name__)

Handler = Callable[[HttpRequest], HttpResponse]

CONTENT_SECURITY_POLICY = (
    "default-src 'self'; img-src 'self' data:; style-src-attr 'unsafe-inline'; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'none'; object-src 'none'"
)


def private_pages(get_response: Handler) -> Handler:
    """Reviews are health data: pages call no other host, and stay out of shared computers' caches."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response.headers.setdefault("Content-Security-Policy", CONTENT_SECURITY_POLICY)
        response.headers.setdefault("Cache-Control", "no-store")
        return response

    return middleware


def from_script(request: HttpRequest) -> bool:
    return "HX-Request" in request.headers or request.headers.get("Accept") == "application/json"


class LoginRequired(LoginRequiredMiddleware):
    def handle_no_permission(self, request: HttpRequest, view_func: Any) -> Any:
        # A script would follow a redirect, and mistake the sign-in page for success.
        if from_script(request):
            return JsonResponse({"error": "You have been signed out. Sign in again."}, status=401)
        return super().handle_no_permission(request, view_func)


class Refusals(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        if reason := outage(exception):
            log.error("%s (%s)", reason, type(exception).__name__)
            if from_script(request):
                return JsonResponse({"error": reason}, status=503)
            # Without the request, the page needs no database.
            return HttpResponse(render_to_string("refusal.html", {"reason": reason}), status=503)
        if not isinstance(exception, Refusal):
            return None
        if from_script(request):
            return JsonResponse({"error": str(exception)}, status=exception.status)
        return render(request, "refusal.html", {"reason": str(exception)}, status=exception.status)
