"""The demo's made-up reviews, queued as one import. All but the last few are gold."""

import pytest

from annotation.batches.queueing import queue
from annotation.coding.recording import record
from annotation.jobs.running import run_pending
from annotation.models import Batch, Coding, Review
from drugreviews.demo import corpus
from scoring.learning import actions, storing
from scoring.preparation import prepare_reviews

UNCODED = 14


@pytest.fixture(autouse=True)
def no_pauses(monkeypatch):
    monkeypatch.setattr(storing, "PAUSE", 0)


@pytest.fixture
def right(manager, study):
    """Each review's right clauses."""
    fields, clauses = zip(*corpus.reviews(), strict=True)
    reviews = Review.objects.bulk_create(Review(study=study, **each).identify() for each in fields)
    queue(manager, Batch(name="Import", unassisted_percent=0), [review.pk for review in reviews])
    prepare_reviews(reviews)
    return dict(zip(reviews, clauses, strict=True))


@pytest.fixture
def make_gold(right, study, cai, cleo):
    def make(reviews=None, change=lambda review, clauses: clauses):
        version = study.scheme_version
        record(
            [
                Coding(
                    review=review, coder=coder, clauses=change(review, right[review]), scheme_version=version
                )
                for review in reviews or list(right)[:-UNCODED]
                for coder in (cai, cleo)
            ]
        )
        study.jobs.all().delete()  # the rules' own scoring is not under test

    return make


@pytest.fixture
def trained(manager, study):
    def train(learner="linear"):
        job = actions.train(manager, learner)
        run_pending(study)
        job.refresh_from_db()
        assert job.state == "done", job.error
        return storing.newest(study)[learner]

    return train
