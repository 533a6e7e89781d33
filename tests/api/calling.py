"""Calling the API from tests."""

import json

from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.urls import URLResolver

from drugreviews.api import tokens, urls


class Api:
    """Calls as one member. A path with no leading slash is inside their study."""

    def __init__(self, member):
        self.base = f"/api/v1/studies/{member.study_id}/"
        self.secret = tokens.issue(member.user, "Test")
        self.client = Client(enforce_csrf_checks=True, headers={"Authorization": f"Bearer {self.secret}"})

    def send(self, method, path, body=None, /, file=None, **query):
        path = path if path.startswith(("/", "http")) else self.base + path
        if file:
            return self.client.post(path, {"file": SimpleUploadedFile(*file)}, query_params=query)
        data = "" if body is None else json.dumps(body)
        return self.client.generic(method, path, data, "application/json", query_params=query)

    def __call__(self, method, path, body=None, /, status=None, **options):
        response = self.send(method, path, body, **options)
        content = response.getvalue()
        assert response.status_code == status if status else response.status_code < 300, content
        return json.loads(content) if response.get("Content-Type") == "application/json" else content

    def get(self, path, **options):
        return self("GET", path, **options)

    def post(self, path, body=None, **options):
        return self("POST", path, body, **options)


def routes(patterns=urls.urlpatterns, prefix="/"):
    """Each route, with its view."""
    for each in patterns:
        if isinstance(each, URLResolver):
            yield from routes(each.url_patterns, prefix + str(each.pattern))
        else:
            yield prefix + str(each.pattern), each.callback


def operations():
    """Each method and route, with its operation."""
    return {
        (method, route): operation
        for route, view in routes()
        for method, operation in getattr(view, "initkwargs", {}).get("operations", {}).items()
    }
