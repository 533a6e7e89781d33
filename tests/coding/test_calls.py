"""What the server does with the editor's drafts, submissions and skips."""

import uuid
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone
from msgspec.structs import replace

from annotation.coding.claims import claim
from annotation.models import Assignment, Batch, Coding, Stage
from annotation.presets import ASPECT, DEFAULT, POLARITY
from tests.coding.driving import publish, saved
from tests.making import MIXED, add_member, add_review, add_reviews, clauses_of, code

GOOD = clauses_of(MIXED, "effectiveness positive", "side_effects negative")
OTHER = clauses_of(MIXED, "overall positive", "side_effects negative")


@pytest.fixture
def review(manager):
    return add_review(manager)


@pytest.fixture
def caller(cai, caller_of, review):
    return caller_of(cai)


@pytest.fixture
def task(caller):
    return caller.tasks()[0]


def test_a_submission_is_answered_with_the_next_two_reviews(manager, cai, caller_of):
    add_reviews(manager, [f"Review {number}." for number in range(5)])
    caller = caller_of(cai)
    first, second = caller.tasks()
    answer = caller.submit(first, clauses_of(first["review"]["text"]), seconds=12.5).json()
    assert [task["id"] == second["id"] for task in answer["tasks"]] == [True, False]
    assert Coding.objects.get().seconds == 12.5


def test_the_same_submission_twice_is_one_coding_even_after_a_revision(caller, task):
    once = uuid.uuid4().hex
    assert caller.submit(task, GOOD, submission=once).status_code == 200
    assert caller.submit(task, GOOD, submission=once).status_code == 200
    assert caller.submit(task, OTHER, revision=1).status_code == 200
    assert caller.submit(task, GOOD, submission=once).status_code == 200
    assert [coding.clauses for coding in Coding.objects.order_by("revision")] == [GOOD, OTHER]


@pytest.mark.django_db(transaction=True)
def test_the_same_submission_at_once_from_four_tabs_is_one_coding(cai, caller_of, task):
    once, tabs = uuid.uuid4().hex, [caller_of(cai) for _ in range(4)]

    def send(tab):
        try:
            return tab.submit(task, GOOD, submission=once).status_code
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(send, tabs)) == [200] * 4
    assert Coding.objects.count() == 1


def test_work_made_from_an_older_revision_is_a_conflict_unless_it_says_the_same(caller, task):
    caller.submit(task, GOOD)
    assert caller.submit(task, OTHER).status_code == 409
    assert caller.send("draft", task, clauses=OTHER).status_code == 409
    assert caller.submit(task, GOOD).status_code == 200
    assert Coding.objects.get().clauses == GOOD


def test_work_that_arrives_after_its_claim_expired_is_kept(study, cleo, caller, caller_of, task, review):
    Assignment.objects.update(expires_at=timezone.now() - timedelta(minutes=1))
    for other in map(caller_of, [cleo, add_member(study, "dev")]):
        other.submit(other.tasks()[0], GOOD)
    assert caller.submit(task, OTHER).status_code == 200
    assert review.assignments.counted().count() == 3


def test_a_submission_is_answered_with_a_seat_that_has_lapsed(manager, cleo, adjudicator, caller, task):
    other = add_review(manager, "It did nothing.")
    claim(cleo), claim(adjudicator)
    other.assignments.update(expires_at=timezone.now() - timedelta(minutes=1))
    [offered] = caller.submit(task, GOOD).json()["tasks"]
    assert offered["review"]["text"] == other.text


def test_a_draft_comes_back_renews_the_claim_and_is_not_a_coding(caller, task):
    Assignment.objects.update(expires_at=timezone.now())
    half = [GOOD[0] | {"meta": {"note": "Sarcasm?"}}, {"start": 9, "end": 30}]
    caller.post(f"{task['id']}/draft/", revision=0, seconds=7, clauses=half)
    assert Assignment.objects.get().expires_at > timezone.now() + timedelta(minutes=20)
    assert caller.tasks()[0]["draft"] == {"clauses": half, "seconds": 7}
    assert not Coding.objects.exists()


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"clauses": [GOOD[0], {"start": 9, "end": 30, "aspect": "cost"}]}, "Clause 2 has no polarity"),
        ({"clauses": GOOD[:1]}, "in no clause"),
        ({"clauses": [GOOD[0] | {"polarity": "great"}, GOOD[1]]}, "not in the scheme"),
        ({"clauses": [GOOD[0] | {"meta": {"note": "x" * 2001}}, GOOD[1]]}, "at most 2,000"),
        ({"clauses": [GOOD[0] | {"meta": {"note": ["x"]}}, GOOD[1]]}, "must be text"),
        ({"clauses": "all good"}, "at least one clause"),
        ({"seconds": -1}, "could not be read"),
        ({"submission": "first"}, "could not be read"),
        ({"scheme": 10**12}, "no such edition"),
    ],
)
def test_bad_work_is_refused_with_its_cause(caller, task, fields, reason):
    response = caller.submit(task, **{"clauses": GOOD} | fields)
    assert (response.status_code, Coding.objects.count()) == (400, 0)
    assert reason in response.json()["error"]


def test_only_a_note_and_a_flag_are_kept_of_the_meta(caller, task):
    metas = [{"note": " Hard ", "unsure": True, "decided": "unanimous"}, {"note": " ", "unsure": False}]
    caller.submit(task, [clause | {"meta": meta} for clause, meta in zip(GOOD, metas, strict=True)])
    assert Coding.objects.get().clauses == [GOOD[0] | {"meta": {"note": "Hard", "unsure": True}}, GOOD[1]]


def test_a_coding_records_the_edition_that_was_on_screen(manager, caller, task):
    shown = caller.scheme
    newer = publish(manager, replace(DEFAULT, questions=(ASPECT, POLARITY, replace(POLARITY, name="tone"))))
    answer = caller.submit(task, GOOD).json()
    assert (Coding.objects.get().scheme_version_id, answer["scheme"]["id"]) == (shown, newer.pk)


def test_locked_boundaries_cannot_be_moved(manager, cai, caller_of):
    add_review(manager, batch=Batch(name="Locked", boundaries_locked=True, unassisted_percent=0))
    caller = caller_of(cai)
    [task] = caller.tasks()
    assert "locked" in caller.submit(task, clauses_of(MIXED.replace("|", ""))).json()["error"]
    assert caller.submit(task, GOOD).status_code == 200


def test_a_skip_frees_the_seat_and_can_be_coded_later(cai, caller, task, review):
    assert caller.send("skip", task, reason=" ").status_code == 400
    assert caller.send("skip", task, reason="Spam").json()["tasks"] == []
    review.refresh_from_db()
    assert (review.stage, review.open_seats, Coding.objects.count()) == (Stage.CODING, 2, 0)
    assert "Skipped: Spam" in caller.client.get(reverse("my_codings", args=[cai.study_id])).text

    caller.submit(task, GOOD)
    caller.send("skip", task, reason="From a tab left open")
    assert Assignment.objects.get().state == Assignment.State.SUBMITTED
    assert saved(cai, "polarity") == [("It works", "positive"), ("but I wake up groggy.", "negative")]


def test_my_codings_is_searched_and_costs_the_same_however_long(manager, cai, client_of):
    client, url = client_of(cai), reverse("my_codings", args=[cai.study_id])
    reviews = add_reviews(manager, [f"Night {number} went well." for number in range(60)])
    counts = []
    for some in (reviews[:2], reviews[2:]):
        for review in some:
            code(cai, review, clauses_of(review.text))
        with CaptureQueriesContext(connection) as queries:
            assert "Night 0 went" in client.get(url, {"page": 99}).text
        counts.append(len(queries))
    assert counts[0] == counts[1]
    assert client.get(url, {"q": "NIGHT 17 "}).text.count("went well") == 1
