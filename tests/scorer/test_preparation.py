import ctypes
import faulthandler
import signal

import pytest

from annotation.batches.queueing import queue
from annotation.coding.claims import claim
from annotation.jobs.running import run_pending
from annotation.models import Batch, Job, Review, Study
from annotation.signals import reviews_added
from scoring import preparation
from scoring.language import isolation, prepare


def add_unprepared(study, texts):
    reviews = Review.objects.bulk_create(Review(study=study, text=text).identify() for text in texts)
    reviews_added.send(Study, study=study)
    return reviews


def test_a_review_gets_clauses_aspects_and_terms_but_no_polarity(study):
    (review,) = add_unprepared(study, ["It works well, but it gives me nausea."])
    run_pending(study)
    review.refresh_from_db()
    assert review.prepared
    assert review.suggestion.clauses == [
        {"start": 0, "end": 14, "aspect": "effectiveness"},
        {"start": 15, "end": 38, "aspect": "side_effects"},
    ]
    assert [review.text[start:end] for start, end in review.suggestion.terms] == ["nausea"]


def test_queued_reviews_are_prepared_first_and_can_be_coded_meanwhile(manager, study, cai):
    reviews = add_unprepared(study, [f"I took it for {days} days." for days in range(60)])
    queue(manager, Batch(name="Sample"), [reviews[-1].pk])
    assert claim(cai) == []
    assert preparation.prepare_next(Job(study=study, params={"share": 0, "shares": 1}))
    assert [each.review for each in claim(cai)] == [reviews[-1]]


def segfault():
    faulthandler.disable()
    ctypes.string_at(0)


@pytest.mark.parametrize(
    "fault", [lambda: 1 / 0, segfault, lambda: sum(range(10**15))], ids=["raise", "crash", "hang"]
)
def test_a_review_that_crashes_the_parser_fails_alone_and_can_be_coded(study, monkeypatch, request, fault):
    parse = prepare.parse
    monkeypatch.setattr(
        prepare, "parse", lambda texts: fault() if "Poison. Twice." in texts else parse(texts)
    )
    monkeypatch.setattr(isolation, "SPARE_SECONDS", 1)
    before = signal.signal(signal.SIGPROF, lambda *_: None)  # as Celery's pool does
    request.addfinalizer(lambda: signal.signal(signal.SIGPROF, before))
    isolation.end_child()  # so that a new one inherits the fault
    request.addfinalizer(isolation.end_child)
    add_unprepared(study, ["Poison. Twice.", "Fine. Thanks.", "Good. Cheap."])
    run_pending(study)
    found = [(len(each.suggestion.clauses), bool(each.parse.error)) for each in study.reviews.order_by("pk")]
    assert found == [(1, True), (2, False), (2, False)]
