"""No work is lost between the browser and the server, and “Saved” is the truth."""

import pytest
from django.contrib.sessions.models import Session
from django.urls import reverse
from playwright.sync_api import expect

from annotation.models import Assignment, Batch, Coding, Review, Study
from tests.coding.driving import Screen, saved
from tests.making import add_member, add_review, add_reviews, clauses_of, code

CALLS = "**/code/*/*/*"


@pytest.fixture
def sign_in(client_of, live_server, settings):
    def as_member(screen, member):
        session = client_of(member).cookies[settings.SESSION_COOKIE_NAME]
        screen.page.context.add_cookies(
            [{"name": session.key, "value": session.value, "url": live_server.url}]
        )

    return as_member


def cut_off(screen):
    screen.page.context.route(CALLS, lambda route: route.abort())


def reconnect(screen):
    screen.page.context.unroute(CALLS)


def polarities():
    return [[clause["polarity"] for clause in coding.clauses] for coding in Coding.objects.order_by("pk")]


def test_a_draft_follows_the_coder_to_another_browser(manager, cai, screen_of):
    add_review(manager)
    screen = screen_of(cai)
    screen.press("e 3")
    screen.says("Saved")
    elsewhere = screen_of(cai)
    assert elsewhere.labels() == ["Effectiveness, Positive", "Overall"]
    expect(elsewhere.current).to_contain_text("groggy")


def test_an_unsent_draft_survives_a_closed_tab(manager, cai, screen_of):
    add_review(manager)
    screen = screen_of(cai)
    cut_off(screen)
    screen.press("Delete 1")
    screen.says("Not saved")
    later = Screen(screen.page.context.new_page(), cai)
    screen.page.close()
    assert later.open().labels() == ["Overall, Negative"]
    reconnect(later)
    later.says("Saved")
    assert Assignment.objects.get().draft["clauses"][0]["polarity"] == "negative"


def test_with_the_server_down_the_next_review_shows_and_both_are_sent_later(manager, cai, screen_of):
    add_reviews(manager, ["One.", "Two.", "Three."])
    screen = screen_of(cai)
    cut_off(screen)
    screen.press("1 Enter 3 Enter")
    screen.says("Not saved")
    stored = screen.page.evaluate("JSON.stringify(localStorage)")
    assert not any(text in stored for text in ["One.", "Two.", "Three."])
    screen.open().says("Not saved")
    expect(screen.clauses).to_have_count(0)
    reconnect(screen)
    screen.says("Saved")
    assert polarities() == [["negative"], ["positive"]]
    screen.shows(Review.objects.get(codings=None).text)


def test_a_browser_whose_storage_is_full_still_saves(manager, cai, screen_of):
    add_review(manager)
    screen = screen_of(cai)
    screen.page.evaluate("void (localStorage.x = 'x'.repeat(5 * 2 ** 20 - 10))")
    screen.submit("3 1")
    assert polarities() == [["positive", "negative"]]


def test_a_lost_acknowledgement_still_makes_one_coding(manager, cai, screen_of):
    add_review(manager)
    screen = screen_of(cai)
    screen.page.route("**/submit/*", lambda route: (route.fetch(), route.abort()), times=1)
    screen.submit("3 1")
    assert polarities() == [["positive", "negative"]]


def test_work_waits_out_a_lapsed_sign_in_and_is_never_sent_as_someone_else(
    manager, cai, cleo, screen_of, sign_in
):
    add_review(manager)
    screen = screen_of(cai)
    Session.objects.all().delete()
    screen.press("3 1 Enter")
    screen.says("Not saved")
    expect(screen.page.get_by_role("link", name="Sign in on a new tab")).to_be_visible()

    sign_in(screen, cleo)
    hers = screen.another_tab()
    assert hers.labels() == ["Overall", "Overall"]
    hers.says("")
    expect(screen.page.locator("#save-problems")).to_contain_text("Someone else", timeout=20_000)
    assert not Coding.objects.exists()

    sign_in(screen, cai)
    screen.says("Saved")
    assert Coding.objects.get().coder == cai


@pytest.mark.parametrize(
    ("choice", "kept"),
    [("Submit", [["positive"] * 2, ["negative"] * 2]), ("Discard them", [["positive"] * 2])],
)
def test_the_second_of_two_tabs_sees_a_conflict_and_neither_is_lost(manager, cai, screen_of, choice, kept):
    add_review(manager)
    first = screen_of(cai)
    second = first.another_tab()
    first.submit("3 3")
    second.press("1 1 Enter")
    second.says("Not saved")
    expect(second.page.locator("#save-problems")).to_contain_text("another tab")
    second.page.get_by_role("link", name="Open it").click()
    second.shows("It works", "but I wake up groggy.")
    assert second.labels() == ["Overall, Negative"] * 2
    second.click(choice)
    expect(second.status).not_to_have_text("Not saved")
    second.page.wait_for_function("() => localStorage.length === 0")
    assert (polarities(), Assignment.objects.get().draft) == (kept, None)


def test_a_refused_submission_comes_back_with_its_work_and_the_reason(manager, cai, screen_of):
    add_review(manager, "It works. |I am groggy. |It is dear.")
    screen = screen_of(cai)
    Batch.objects.update(boundaries_locked=True)
    screen.press("3 Delete 1 Enter")
    screen.shows("It works.", "I am groggy.", "It is dear.")
    screen.says("Not saved")
    expect(screen.page.get_by_text("Boundaries have been locked")).to_be_visible()
    screen.submit("1 2")
    assert polarities() == [["positive", "negative", "neutral"]]
    expect(screen.page.get_by_text("1 submitted")).to_be_visible()


def test_going_back_makes_a_revision_and_returns_to_the_draft(manager, cai, screen_of):
    add_reviews(manager, ["One.", "Two."])
    screen = screen_of(cai)
    screen.press("1 Enter d Shift+P")
    screen.page.wait_for_url("**/my-codings/**")
    expect(screen.clauses).to_contain_text(["Negative"])
    screen.press("3 Enter")
    screen.page.wait_for_url("**/code/")
    expect(screen.clauses).to_contain_text(["Dosage"])
    assert polarities() == [["negative"], ["positive"]]


def test_a_review_is_skipped_with_a_reason_from_the_keyboard(manager, cai, screen_of):
    add_reviews(manager, ["One.", "Two."])
    screen = screen_of(cai)
    screen.submit("Shift+S")
    screen.submit("Shift+S Tab Tab Tab A d s")
    assert [each.skip_reason for each in Assignment.objects.order_by("pk")] == ["Not English", "Ads"]


def test_time_spent_leaves_out_a_break(manager, cai, page_of):
    add_review(manager)
    screen = Screen(page_of(cai), cai)
    screen.page.clock.set_fixed_time(0)
    screen.open()
    for seconds, key in [(5, "3"), (3605, "e"), (3608, "1"), (3609, "Enter")]:
        screen.page.clock.set_fixed_time(seconds)
        screen.press(key)
    screen.says("Saved")
    assert Coding.objects.get().seconds == 9


def test_an_empty_queue_says_why_and_carries_on_when_reviews_are_ready(manager, screen_of):
    screen = screen_of(manager)
    expect(screen.page.get_by_role("link", name="Import reviews")).to_be_visible()
    add_review(manager, "Slept well.")
    Review.objects.update(prepared=False)
    expect(screen.open().page.get_by_role("heading", name="being prepared")).to_be_visible()
    Review.objects.update(prepared=True)
    screen.shows("Slept well.")


def test_a_training_review_leads_to_its_feedback(manager, study, cai, cleo, screen_of):
    review = add_review(manager, "Slept well.")
    for coder in (cleo, add_member(study, "dev")):
        code(coder, review, clauses_of(review.text, "effectiveness positive"))
    Study.objects.update(training_reviews=1)
    screen = screen_of(cai)
    expect(screen.page.get_by_text("Training", exact=True)).to_be_visible()
    screen.press("e 3 Enter")
    screen.page.wait_for_url("**" + reverse("training_feedback", args=[study.pk, review.pk]))
    assert (saved(cai, "polarity"), cai.rounds.get().passed) == ([("Slept well.", "positive")], True)
