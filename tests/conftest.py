"""One made-up cast: Mia manages the study, Ada adjudicates, Cai and Cleo code, and Oz is an outsider."""

import shutil
import threading
import time

import pytest
from django.contrib.auth.models import User
from django.core.signals import request_finished, request_started
from django.test import Client
from hypothesis import settings as hypothesis_settings
from playwright.sync_api import sync_playwright

from annotation.models import Role, Study
from annotation.studies.actions import create_study
from tests.making import add_member

hypothesis_settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=60
)
hypothesis_settings.load_profile("seeded")


@pytest.fixture
def manager(db):
    return create_study(User.objects.create_superuser("mia"), Study(name="Sleep aids"))


@pytest.fixture
def study(manager):
    return manager.study


@pytest.fixture
def adjudicator(study):
    return add_member(study, "ada", Role.ADJUDICATOR)


@pytest.fixture
def cai(study):
    return add_member(study, "cai")


@pytest.fixture
def cleo(study):
    return add_member(study, "cleo")


@pytest.fixture
def outsider(db):
    """The manager of another study."""
    return create_study(User.objects.create_superuser("oz"), Study(name="Another study"))


@pytest.fixture
def client_of():
    def signed_in(member):
        client = Client()
        client.force_login(member.user)
        return client

    return signed_in


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(
            executable_path=shutil.which("chromium") or shutil.which("chromium-browser"),
            args=["--disable-background-networking", "--disable-component-update", "--no-proxy-server"],
        )
        yield chromium
        chromium.close()


@pytest.fixture
def new_page(browser):
    """Opens a page in a browser profile of its own. A script error on any of them fails the test."""
    contexts, errors = [], []

    def open_page(base_url, **options):
        options = {"viewport": {"width": 1280, "height": 860}} | options
        contexts.append(browser.new_context(base_url=base_url, **options))
        contexts[-1].on("weberror", lambda error: errors.append(error.error))
        return contexts[-1].new_page()

    yield open_page
    for context in contexts:
        context.close()
    assert not errors


@pytest.fixture
def drained_server(live_server, transactional_db):
    """Waits out a closed page's last requests, which would deadlock with emptying the database."""
    in_hand = set()

    def started(**_):
        if threading.current_thread() is not threading.main_thread():
            in_hand.add(threading.get_ident())

    def finished(**_):
        in_hand.discard(threading.get_ident())

    request_started.connect(started)
    request_finished.connect(finished)
    yield live_server
    for _ in range(100):
        time.sleep(0.1)  # first, so that a request that is still on its way arrives
        if not in_hand:
            break
    request_started.disconnect(started)
    request_finished.disconnect(finished)


@pytest.fixture
def page_of(drained_server, new_page, client_of, settings):
    """Opens a browser page on the test database, signed in as a member."""

    def signed_in(member, **options):
        page = new_page(drained_server.url, **options)
        session = client_of(member).cookies[settings.SESSION_COOKIE_NAME]
        page.context.add_cookies([{"name": session.key, "value": session.value, "url": drained_server.url}])
        return page

    return signed_in
