"""What holds for all the pages that run a study."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from annotation.batches.actions import Draw, draw_batch
from annotation.coding.claims import claim
from annotation.models import Batch, Role
from annotation.training.actions import set_up
from tests.making import add_member
from tests.routing.working import fresh, numbered, skip, work

NAMES = ["batches", "draw_batch", "training", "edit_codebook", "dashboard", "reviews"]


@pytest.fixture
def pages(manager, study, adjudicator, cai, cleo):
    """A study under way, and who opens which of its pages."""
    (gold,) = numbered(manager, 1, rating=7, rating_scale=10, extra={"date": "May"})
    work(manager), work(adjudicator)
    numbered(manager, 6, start=1), numbered(manager, 6, start=7, drug="Calmol")
    batch = draw_batch(
        manager, Batch(name="Pilot"), Draw(9, "drug", take_back=True), [adjudicator, cai, cleo]
    )
    (begun,) = work(cai, most=1)
    skip(claim(fresh(cai))[0])
    set_up(manager, training_reviews=1, pass_percent=80, check_percent=0)
    work(cleo, "cost negative", "cost negative")
    managers = [[name] for name in NAMES] + [
        ["batch", batch.pk],
        ["reassign", cai.pk],
        ["review", gold.pk],
        ["review", begun.review_id],
    ]
    coders = [["codebook"], ["my_training"], ["training_feedback", gold.pk]]
    return [
        (member, reverse(name, args=[study.pk, *arguments]))
        for member, names in [(manager, managers), (cleo, coders)]
        for name, *arguments in names
    ]


def test_the_number_of_queries_does_not_grow_with_the_study(manager, study, pages, client_of):
    def counts():
        found = {}
        for member, url in pages:
            client = client_of(member)
            client.get(url)
            with CaptureQueriesContext(connection) as queries:
                assert client.get(url).status_code == 200
            found[url] = len(queries)
        return found

    before = counts()
    numbered(manager, 60, start=100), numbered(manager, 5, start=200)
    for number in range(3):
        work(add_member(study, f"coder{number}"), most=3)
    assert counts() == before


def test_a_managers_pages_are_for_managers(manager, study, pages, outsider, client_of):
    other = client_of(add_member(study, "abe", Role.ADJUDICATOR))
    for member, url in pages:
        assert client_of(outsider).get(url).status_code == 404
        if member == manager:
            assert other.get(url).status_code == other.post(url).status_code == 403


@pytest.mark.parametrize("name", NAMES)
def test_an_empty_study_has_the_page(manager, study, name, client_of):
    assert client_of(manager).get(reverse(name, args=[study.pk])).status_code == 200


@pytest.mark.parametrize("colours", ["light", "dark"])
def test_no_page_breaks_an_accessibility_rule(transactional_db, pages, page_of, colours):
    browsers = {member: page_of(member, color_scheme=colours) for member in dict(pages)}
    for member, url in pages:
        browsers[member].goto(url)
        found = Axe().run(browsers[member])
        assert not found.violations_count, f"{url}\n{found.generate_report()}"
