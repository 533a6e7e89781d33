"""Every route, against everyone who may not use it. A new route fails here until it is given a role."""

import re
import uuid

import pytest
from django.test import Client
from django.urls import get_resolver

from annotation.models import Role

STUDY = "studies/<int:study_id>/"
PUBLIC = {"healthz", "sign-in/", "welcome/<token>/", "join/<token>/", "reset/<uidb64>/<token>/"}
SIGNED_IN = {
    "",
    "sign-out/",
    "password/",
    "studies/new/",
    "studies/demo/",
    "studies/deleted/<int:study_id>/restore/",
}
# By the start of the path within a study. The longest match counts.
LEAST_ROLE = {
    "code/": Role.CODER,
    "my-codings/": Role.CODER,
    "codebook/": Role.CODER,
    "codebook/edit/": Role.MANAGER,
    **dict.fromkeys(["adjudication/", "agreement/"], Role.ADJUDICATOR),
    **dict.fromkeys(["people/", "import/", "reviews/", "batches/", "training/", "dashboard/"], Role.MANAGER),
    **dict.fromkeys(
        ["settings/", "export/", "releases/", "scorer/", "retry/", "jobs/", "audit-log/", "patients/"],
        Role.MANAGER,
    ),
}


def routes(patterns, prefix=""):
    for each in patterns:
        if hasattr(each, "url_patterns"):
            yield from routes(each.url_patterns, prefix + str(each.pattern))
        else:
            yield prefix + str(each.pattern)


# tests/api does the same for the API.
ROUTES = [route for route in routes(get_resolver().url_patterns) if not route.startswith(("api/", "^api/"))]
IN_STUDY = [route.removeprefix(STUDY) for route in ROUTES if route.startswith(STUDY)]


def least_role(route):
    return LEAST_ROLE[max(filter(route.startswith, LEAST_ROLE), key=len)] if route else Role.CODER


def statuses(client, study, route):
    path = re.sub(r"<.*?>", lambda part: str(uuid.uuid4()) if "uuid" in part[0] else "1", route)
    url = f"/studies/{study.pk}/{path}"
    return {client.get(url).status_code, client.post(url).status_code} - {405}


def test_routes_outside_studies_are_known():
    assert {route for route in ROUTES if not route.startswith(STUDY)} == PUBLIC | SIGNED_IN


@pytest.mark.parametrize("route", IN_STUDY)
def test_a_study_route_admits_only_its_roles(route, study, cai, adjudicator, outsider, client_of):
    assert statuses(Client(), study, route) == {302}
    assert statuses(client_of(outsider), study, route) == {404}
    for member in (cai, adjudicator):
        if member.role < least_role(route):
            assert statuses(client_of(member), study, route) == {403}
