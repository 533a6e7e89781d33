import multiprocessing
from types import SimpleNamespace

import pytest
from django.db import OperationalError
from django.test import Client

from drugreviews.api import guards
from drugreviews.api.resources import studies
from tests.api.calling import Api

JSON = "application/json"


def code_of(response):
    assert response["Content-Type"] == JSON
    assert response.json().keys() == {"error", "code"}
    return response.status_code, response.json()["code"]


@pytest.mark.parametrize("path", ["/api/", "/api/v2/studies/", "/api/v1/studies", "/api/v1/studies/x/"])
@pytest.mark.parametrize("method", ["GET", "POST"])
def test_an_unknown_route_has_the_error_shape(path, method):
    assert code_of(Client(enforce_csrf_checks=True).generic(method, path)) == (404, "not_found")


@pytest.mark.parametrize(
    ("body", "media_type", "expected"),
    [
        (b'{"name": ', JSON, (400, "malformed")),
        (b'{"name": "\xff"}', JSON, (400, "malformed")),
        (b'{"name": "\\ud800"}', JSON, (400, "malformed")),
        (b"[]", JSON, (400, "malformed")),
        (b'{"name": 5}', JSON, (400, "malformed")),
        (b'{"name": "A", "tema": "alone"}', JSON, (400, "malformed")),
        pytest.param(b"[" * 200_000, JSON, (400, "malformed"), id="deep"),
        pytest.param(b" " * 2_000_001, JSON, (413, "too_large"), id="long"),
        (b"name=A", "application/x-www-form-urlencoded", (415, "wrong_type")),
        (b'{"name": "A\\u0000"}', JSON, (422, "refused")),
        (b'{"name": " "}', JSON, (422, "refused")),
        (b'{"name": "sleep AIDS"}', JSON, (422, "refused")),
    ],
)
def test_a_bad_body_has_the_error_shape(api, body, media_type, expected):
    assert code_of(api.client.generic("POST", "/api/v1/studies/", body, media_type)) == expected
    assert len(api.get("/api/v1/studies/")["results"]) == 1


def test_nesting_is_limited_even_where_any_json_may_go(api):
    meta = {}
    for _ in range(25):
        meta = {"more": meta}
    answer = api.post("tasks/1/submit/", {"clauses": [{"meta": meta}]}, status=400)
    assert "nested more than 20" in answer["error"]


@pytest.mark.parametrize("query", ["limit=0", "limit=1001", "cursor=x", "stag=gold", "stage=x", "q=a&q=b"])
def test_a_bad_query_is_not_ignored(api, query):
    assert code_of(api.send("GET", f"reviews/?{query}")) == (400, "malformed")


def test_other_errors_have_the_shape_and_their_headers(api):
    anonymous = Client().get("/api/v1/studies/", headers={"Accept": "text/html"})
    assert (code_of(anonymous), anonymous["WWW-Authenticate"]) == ((401, "unauthenticated"), "Bearer")
    wrong = api.send("PUT", "/api/v1/studies/")
    assert (code_of(wrong), wrong["Allow"]) == ((405, "wrong_method"), "GET, POST")
    assert code_of(api.send("GET", f"reviews/{10**30}/")) == (404, "not_found")


@pytest.mark.parametrize(
    ("fault", "expected"),
    [(KeyError("private"), (500, "fault")), (OperationalError("private"), (503, "unavailable"))],
)
def test_a_fault_has_the_shape_and_gives_nothing_away(api, monkeypatch, fault, expected):
    def fail(study):
        raise fault

    monkeypatch.setattr(studies, "progress", fail)
    response = api.send("GET", "progress/")
    assert code_of(response) == expected
    assert "private" not in response.text


@pytest.fixture
def clock(monkeypatch, settings, tmp_path):
    settings.HOME, clock = tmp_path, SimpleNamespace(now=6015.0)
    monkeypatch.setattr(guards, "time", SimpleNamespace(time=lambda: clock.now))
    return clock


def test_each_account_has_its_own_rate_for_a_minute(api, manager, cai, clock, settings):
    settings.API_RATES = {"usual": 2, "heavy": 1}
    api.post("exports/")
    api.post("exports/", status=429)
    api.get("")
    api.get("")
    refused = Api(manager).send("GET", "")  # another token is no way round
    assert (code_of(refused), refused["Retry-After"]) == ((429, "too_many"), "45")
    Api(cai).get("")
    clock.now += 45
    api.get("")


def test_processes_share_one_tally(clock):
    with multiprocessing.get_context("fork").Pool(4) as pool:
        counts = pool.map(guards.count_request, ["1-usual"] * 2000, chunksize=50)
    assert sorted(counts) == list(range(1, 2001))
