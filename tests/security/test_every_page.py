"""What must hold on every page, whoever adds one."""

import re

from django.test import Client
from django.urls import get_resolver

from annotation.models import Batch, Import, Member, Release, Review, Study
from tests.crawling import crawl

MARKUP = "<x-mark onclick='1'></script>"


def test_markup_stays_text_wherever_it_is_typed(manager, study, cai, fill, reword_codebook, client_of):
    reword_codebook(MARKUP)
    fill(MARKUP)
    Study.objects.update(name=MARKUP, description=MARKUP)
    Review.objects.update(drug=MARKUP, condition=MARKUP, source=MARKUP, source_id=MARKUP)
    Release.objects.update(name=MARKUP, description=MARKUP)
    Member.objects.filter(pk=cai.pk).update(name=MARKUP)
    Batch.objects.update(name=MARKUP)
    Import.objects.update(file_name=MARKUP)
    for member in (manager, cai):
        responses = {name: response for name, (_, response) in crawl(client_of(member), study).items()}
        pages = {name: each.text for name, each in responses.items() if "html" in each["Content-Type"]}
        assert "&lt;x-mark" in pages["codebook"]
        assert [name for name, page in pages.items() if "<x-mark" in page.lower()] == []


def test_no_page_calls_another_host_or_runs_an_inline_script(manager, study, fill, client_of):
    fill("anything")
    for name, (_, response) in crawl(client_of(manager), study).items():
        policy = response["Content-Security-Policy"]
        assert policy.startswith("default-src 'self';"), name
        assert "script-src" not in policy, name
        assert "no-store" in response["Cache-Control"], name
        if "html" in response["Content-Type"]:
            assert not re.findall(r'(?:src|action|<link[^>]*href)="(?:\w+:)?//', response.text), name
            assert not re.findall(
                r"<script(?![^>]*(?:src=|application/json))|<[^>]* on\w+=", response.text
            ), name


def test_only_the_api_is_exempt_from_the_csrf_check(manager):
    def exempt(patterns, prefix=""):
        for each in patterns:
            if hasattr(each, "url_patterns"):
                yield from exempt(each.url_patterns, prefix + str(each.pattern))
            elif getattr(each.callback, "csrf_exempt", False):
                yield prefix + str(each.pattern)

    assert [
        route for route in exempt(get_resolver().url_patterns) if not route.startswith(("api/", "^api/"))
    ] == []
    client = Client(enforce_csrf_checks=True)
    client.force_login(manager.user)
    assert client.post("/studies/new/", {"name": "Forged"}).status_code == 403
