import io
import logging

import pytest
from django.urls import reverse

from annotation.jobs.running import STEPS, enqueue, run_pending
from tests.making import add_review


@pytest.fixture
def log():
    handler = next(each for each in logging.getLogger().handlers if each.name == "stderr")
    before = handler.setStream(io.StringIO())
    yield handler.stream
    handler.setStream(before)


def test_a_crash_is_logged_with_its_place_and_without_the_review(manager, study, log, client_of, monkeypatch):
    review = add_review(manager, "My zebrafish allergy got worse.")

    def crash(*_):
        try:
            float(review.text)
        except ValueError as error:
            raise KeyError(review.text) from error

    monkeypatch.setitem(STEPS, "crash", crash)
    enqueue("crash", study)
    run_pending(study)
    monkeypatch.setattr("annotation.reviews.views.render", crash)
    client = client_of(manager)
    client.raise_request_exception = False
    assert client.get(reverse("reviews", args=[study.pk]), {"q": "zebrafish"}).status_code == 500
    assert log.getvalue().count(", in crash\n") == 3  # the job's, the page's and its cause's
    assert "zebrafish" not in log.getvalue()
