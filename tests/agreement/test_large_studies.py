"""Past a size, figures come from a worker. Here every study counts as large."""

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from annotation import keeping
from annotation.erasure.actions import erase
from annotation.jobs.running import run_pending
from tests.making import MIXED, add_review, clauses_of, code

PAGES = ["agreement", "agreement_headline", "suggestion_accuracy"]
PAGES += [f"agreement_{tab}" for tab in ("labels", "clauses", "boundaries", "coders", "trends", "report")]


@pytest.fixture
def add_coded(manager, cai, cleo):
    def add(number):
        review = add_review(manager, f"{MIXED} {number}")
        code(cai, review, clauses_of(f"{MIXED} {number}"))
        code(cleo, review, clauses_of(review.text, "cost negative"))
        return review

    return add


@pytest.fixture
def large(monkeypatch):
    def from_now(bearable=0):
        monkeypatch.setattr(keeping, "QUICK", 0)
        monkeypatch.setattr(keeping, "BEARABLE", bearable)

    return from_now


def figures_on(client, name, study, **query):
    return client.get(reverse(name, args=[study.pk]), query).context["latest"]


def test_a_worker_gives_each_page_the_figures_that_a_small_study_gets(
    manager, study, add_coded, large, client_of
):
    add_coded(1)
    client = client_of(manager)
    direct = [figures_on(client, name, study) for name in PAGES]
    large()
    assert all(figures_on(client, name, study).missing for name in PAGES * 2)
    assert study.jobs.filter(kind="figures").count() == len(PAGES)
    run_pending(study)
    assert [figures_on(client, name, study) for name in PAGES] == direct


def test_older_figures_are_dated_until_newer_ones_come(manager, study, add_coded, large, client_of):
    large(bearable=100)
    first, client, address = (
        add_coded(1),
        client_of(manager),
        reverse("agreement_boundaries", args=[study.pk]),
    )
    assert "1 review that coders split" in client.get(address).text
    add_coded(2)
    assert "the study has changed since" in client.get(address).text
    run_pending(study)
    page = client.get(address).text
    assert "2 reviews that coders split" in page
    assert "the study has changed since" not in page
    erase(manager, first.pk)
    assert [passage.review.text[-1] for passage in client.get(address).context["passages"]] == ["2"]


def test_an_address_that_asks_for_nothing_real_is_not_found(manager, study, add_coded, large, client_of):
    add_coded(1)
    large()
    address = reverse("agreement_labels", args=[study.pk]) + "?pair=0-0"
    client_of(manager).get(address)
    run_pending(study)
    assert client_of(manager).get(address).status_code == 404


def test_a_waiting_page_fills_itself_in(manager, study, add_coded, large, page_of):
    add_coded(1)
    large()
    study.jobs.all().delete()
    page = page_of(manager)
    page.goto(reverse("agreement_boundaries", args=[study.pk]))
    expect(page.get_by_text("being worked out in the background")).to_be_visible()
    run_pending(study)
    expect(page.get_by_text("1 review that coders split differently")).to_be_visible(timeout=15_000)
