"""The demo, which also serves to look over every page, full and empty."""

import re

from axe_playwright_python.sync_playwright import Axe
from django.urls import reverse

from annotation.jobs.running import run_pending
from annotation.models import Study
from annotation.studies.progress import progress
from drugreviews.demo.loading import load_demo
from tests.crawling import crawl

# Filled by what a visitor does: editing rules, mining, training, uploading, or asking what patients say.
LEFT_TO_TRY = re.compile(r"/(patients|scorer/(rules|proposals|facts|models|evaluation/\D))")


def test_the_button_loads_the_demo_once_and_every_page_has_something_to_show(manager, client_of):
    client = client_of(manager)
    assert client.post(reverse("load_demo")).url == client.post(reverse("load_demo")).url
    demo = Study.objects.get(is_demo=True)
    run_pending(demo)
    standing = progress(demo)
    assert min(standing.gold, standing.disputed, standing.coding) > 5

    pages = crawl(client, demo)
    assert "Made-up coder A" in pages["dashboard"][1].text
    assert {"disagreement", "release", "review", "adjudicate", "batch"} <= pages.keys()
    assert {name for name, (_, response) in pages.items() if response.status_code != 200} == set()
    empty = {name for name, (_, response) in pages.items() if b'<div class="empty"' in response.getvalue()}
    empty = {name for name in empty if not LEFT_TO_TRY.search(pages[name][0])}
    assert empty <= {"my_codings", "stale_decisions", "try_sentence", "compare_releases"}


def test_the_demo_never_goes_into_a_study_with_a_name_like_its_own(study):
    Study.objects.filter(pk=study.pk).update(name="Demo study 2")
    assert load_demo() != study
    assert not study.reviews.exists()


def test_every_page_of_an_empty_study_opens(manager, study, client_of):
    pages = crawl(client_of(manager), study)
    assert len(pages) > 15
    assert {response.status_code for _, response in pages.values()} == {200}


def test_the_shared_pages_are_accessible_in_light_and_dark(manager, page_of):
    demo = load_demo()
    run_pending(demo)
    names = ["study", "members", "disagreements", "try_sentence"]
    addresses = ["/", reverse("new_study"), *(reverse(name, args=[demo.pk]) for name in names)]
    addresses.append(reverse("disagreement", args=[demo.pk, demo.disagreements.first().pk]))
    for colours in ("light", "dark"):
        page = page_of(manager, color_scheme=colours)
        for address in addresses:
            page.goto(address)
            result = Axe().run(page)
            assert result.violations_count == 0, f"{address}: {result.generate_report()}"
