"""How a plain function becomes part of the API.

It asks for what it needs by the names of its parameters: `member`, `user`, `request`, `query`, `body`,
`file`, and the ids in its address. Its annotations and docstring are its entry in the schema.
"""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any, get_type_hints

from django.contrib.auth.models import User
from django.http import Http404, HttpResponse
from django.http.response import HttpResponseBase
from django.urls import URLPattern, path
from rest_framework.parsers import MultiPartParser
from rest_framework.renderers import JSONRenderer
from rest_framework.request import Request
from rest_framework.views import APIView

from annotation.members.actions import memberships
from annotation.models import Role
from drugreviews.api.errors import as_json
from drugreviews.api.guards import BearerToken, RateLimit
from drugreviews.api.reading import LARGEST_ID, Sent, read_body, read_file, read_query


@dataclass(frozen=True)
class Operation:
    function: Callable[..., Any]
    role: Role | None  # None if it is not about a study that the caller is in
    wants: dict[str, Any]  # each parameter's type
    answer: Any
    status: int
    heavy: bool
    media_types: Collection[str]  # if it answers with a file

    def run(self, request: Request, ids: dict[str, int]) -> HttpResponseBase:
        assert isinstance(request.user, User)
        if any(id > LARGEST_ID for id in ids.values()):
            raise Http404
        given: dict[str, Any] = {"request": request, "user": request.user, **ids}
        if self.role:
            given["member"] = member = memberships(request.user).filter(study=ids["study_id"]).first()
            if member is None:
                raise Http404
            member.require(self.role)
        given["query"] = read_query(request, self.wants.get("query", Sent))
        if "body" in self.wants:
            given["body"] = read_body(request, self.wants["body"])
        if "file" in self.wants:
            given["file"] = read_file(request)
        result = self.function(**{name: given[name] for name in self.wants})
        if self.media_types:
            return result
        return HttpResponse(status=204) if self.status == 204 else as_json(result, self.status)


def operation(
    role: Role | None,
    *,
    status: int = 200,
    heavy: bool = False,
    media_types: Collection[str] = (),
    **shapes: type[Sent],
) -> Callable[[Callable[..., Any]], Operation]:
    """`shapes` give a `body` or `query` that is made from a form, and so cannot be an annotation."""

    def decorate(function: Callable[..., Any]) -> Operation:
        wants = get_type_hints(function) | shapes
        answer = wants.pop("return")
        return Operation(
            function, role, wants, answer, 204 if answer is type(None) else status, heavy, media_types
        )

    return decorate


class Resource(APIView):
    authentication_classes = [BearerToken]
    throttle_classes = [RateLimit]
    parser_classes = [MultiPartParser]
    renderer_classes = [JSONRenderer]
    operations: dict[str, Operation] = {}

    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        """Each operation has one form of answer, whatever is asked for."""
        return JSONRenderer(), JSONRenderer.media_type

    def get(self, request: Request, **ids: int) -> HttpResponseBase:
        return self.operations[str(request.method)].run(request, ids)

    post = put = patch = delete = get


def resource(route: str, **operations: Operation) -> URLPattern:
    by_method = {method.upper(): each for method, each in operations.items()}
    return path(route, Resource.as_view(operations=by_method, http_method_names=list(operations)))
