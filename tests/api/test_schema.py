"""A quick, seeded run of schemathesis. For a thorough one, against a site with nothing to lose:

schemathesis --config-file tests/api/schemathesis.toml run SITE/api/v1/schema/ \\
    -H "Authorization: Bearer TOKEN"
"""

import json
import re
from pathlib import Path

import pytest
import schemathesis
from django.core.handlers.wsgi import WSGIHandler
from django.core.signals import request_finished, request_started
from django.db import close_old_connections, transaction
from django.test import Client
from drf_spectacular.validation import validate_schema
from hypothesis import HealthCheck, Phase, given, settings

from scoring.trying import scoring
from tests.api.calling import operations
from tests.api.world import furnish

EXAMPLES = 3  # of good requests, and of bad ones, for each operation


def test_the_schema_is_valid_and_describes_every_operation():
    schema = json.loads(Client().get("/api/v1/schema/").content)
    validate_schema(schema)
    described = {
        (method.upper(), path): entry
        for path in schema["paths"]
        for method, entry in schema["paths"][path].items()
    }
    assert described.keys() == {
        (method, re.sub(r"<int:(\w+)>", r"{\1}", route)) for method, route in operations()
    }
    assert all(entry["summary"] for entry in described.values())
    assert len({entry["operationId"] for entry in described.values()}) == len(described)


@pytest.fixture
def application(db):
    """The site, on the test's own connection and inside its transaction."""
    for signal in (request_started, request_finished):
        signal.disconnect(close_old_connections)
    yield WSGIHandler()
    for signal in (request_started, request_finished):
        signal.connect(close_old_connections)


@pytest.mark.parametrize("mode", schemathesis.GenerationMode)
def test_schemathesis_finds_no_fault(api, manager, application, monkeypatch, mode):
    monkeypatch.setattr(scoring, "PATIENCE_SECONDS", 0)  # there is no worker to wait for
    ids, headers = furnish(manager), {"Authorization": f"Bearer {api.secret}"}
    ids["task_id"] = manager.assignments.get().pk
    config = schemathesis.Config.from_path(Path(__file__).with_name("schemathesis.toml"))
    schema = schemathesis.openapi.from_wsgi("/api/v1/schema/", application, config=config)

    def try_out(operation):
        own_ids = {name: ids[name] for name in re.findall(r"{(\w+)}", operation.path)}
        sends_something = bool(operation.body or operation.query)

        @settings(max_examples=EXAMPLES, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
        @given(operation.as_strategy(mode, path_parameters=own_ids, headers=headers))
        def check(case):
            with transaction.atomic():
                case.call_and_validate(headers=headers)
                transaction.set_rollback(True)

        if sends_something or mode.is_positive:
            check()

    for each in schema.get_all_operations():
        try_out(each.ok())
