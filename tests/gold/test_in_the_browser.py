import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.urls import reverse
from playwright.sync_api import expect

from annotation.gold.deciding import reopen
from annotation.models import Policy, Stage
from annotation.scheme import Label, Question, Scheme
from tests.gold.making import OTHER_READING, READING, UNSPLIT, bare, coded, configure, decide
from tests.making import add_member, clauses_of, code

LONG = "Took it for a month. |It works |but I wake up groggy. |Cheap, |and my doctor likes it. |💊 Try it."
LABELS = ["dosage neutral", "effectiveness positive", "side_effects negative", "cost positive"]


def opened(page, review, query=""):
    page.goto(reverse("adjudicate", args=[review.study_id, review.pk]) + query)
    expect(page.locator(".clause").first).to_be_visible()
    return page


def saved(page, review):
    page.keyboard.press("Enter")
    expect(page.get_by_text("Your decision is saved as gold")).to_be_visible()
    review.refresh_from_db()
    return review.gold


def key_of(page, words):
    """The key on the current dispute's version that holds these words."""
    cap = page.locator("[aria-current=true] .version", has_text=words).locator("kbd").inner_text()
    return cap.replace(" ", "+") if " " in cap else cap.lower()


@pytest.fixture
def two_disputes(manager, cai, cleo):
    first = clauses_of(LONG, *LABELS, "overall positive", "overall positive")
    second = clauses_of(LONG.replace(", |", ", "), *LABELS, "overall positive")
    second[2] |= {"polarity": "neutral", "meta": {"note": "Mild, <b>maybe</b>", "unsure": True}}
    return coded(manager, {cai: first, cleo: second}, LONG, condition="Insomnia")


def test_a_one_label_dispute_takes_two_keys_and_the_next_follows(
    manager, adjudicator, cai, cleo, disputed, page_of
):
    following = coded(manager, {cai: READING, cleo: UNSPLIT})
    page = page_of(adjudicator)
    page.goto(reverse("adjudication", args=[manager.study_id]))
    page.get_by_role("link", name="Start adjudicating").click()
    page.keyboard.press(key_of(page, "Neutral"))
    assert bare(saved(page, disputed).clauses) == OTHER_READING
    expect(page).to_have_url(re.compile(f"/{following.pk}/"))


def test_the_cursor_goes_from_dispute_to_dispute(adjudicator, two_disputes, page_of):
    page = opened(page_of(adjudicator), two_disputes)
    current = page.locator(".clause[aria-current=true]")
    expect(current).to_contain_text("but I wake up groggy.")
    expect(current.locator(".remark")).to_contain_text("UnsureMild, <b>maybe</b>")
    page.keyboard.press("3")
    expect(current).to_contain_text("Cheap, and my doctor likes it.")
    page.keyboard.press("Enter")
    expect(page.get_by_text("still needs its")).to_be_visible()
    page.keyboard.press(key_of(page, "Overall"))
    expect(page.get_by_text("Ready to save")).to_be_visible()
    gold = saved(page, two_disputes)
    assert [each["meta"]["decision"][0] for each in gold.clauses] == list("uuaaau")
    assert (gold.clauses[2]["polarity"], gold.clauses[2]["meta"]["agreeing"]) == ("positive", [])


def test_several_choices_and_many_coders_by_majority(manager, adjudicator, page_of):
    study, text = manager.study, "Less pain, more naps."
    labels = tuple(Label(name, name.title(), name[0]) for name in ("benefit", "harm", "cost"))
    scheme = Scheme((Question("topics", "Topics", labels, kind="several"),))
    study.scheme_versions.create(number=2, definition=scheme.to_json(), author=manager)
    vars(study).pop("scheme_version", None)
    configure(manager, coders_per_review=4, policy=Policy.MAJORITY)
    choices = [["benefit"], ["benefit"], ["benefit", "harm"], ["benefit", "harm", "cost"]]
    readings = {
        add_member(study, f"coder {number}"): [{"start": 0, "end": len(text), "topics": topics}]
        for number, topics in enumerate(choices)
    }
    review = coded(manager, readings, text)
    page = opened(page_of(adjudicator), review)
    expect(page.locator(".version")).to_have_count(3)
    page.keyboard.press(key_of(page, "Cost"))
    page.keyboard.press("c")
    assert saved(page, review).clauses[0]["topics"] == ["benefit", "harm"]


def test_a_decision_can_have_a_reason_and_become_an_example(adjudicator, disputed, page_of):
    page = opened(page_of(adjudicator), disputed)
    page.keyboard.press("Shift+X")
    page.locator(".version", has_text="Negative").click()
    page.keyboard.press("Shift+R")
    page.keyboard.type("Even 2 bad days count\n")
    gold = saved(page, disputed)
    assert (bare(gold.clauses), gold.reason) == (READING, "Even 2 bad days count")
    assert list(disputed.examples.values_list("start", "end")) == [(9, 30)]


def test_unfinished_work_survives_leaving_and_a_dead_connection(adjudicator, disputed, page_of):
    page = opened(page_of(adjudicator), disputed)
    page.keyboard.press("3")
    page.get_by_label("Reason").fill("Likes to sleep in")
    page.goto(reverse("adjudication", args=[disputed.study_id]))
    page.get_by_role("link", name=f"Review {disputed.pk}").click()
    expect(page.get_by_text("Your unsaved work on this review is back")).to_be_visible()

    page.context.set_offline(True)
    page.keyboard.press("Enter")
    expect(page.get_by_text("Not saved.")).to_be_visible()
    page.context.set_offline(False)
    gold = saved(page, disputed)
    assert (gold.clauses[1]["polarity"], gold.reason) == ("positive", "Likes to sleep in")
    assert page.evaluate("localStorage.length") == 0


def test_the_slower_adjudicator_is_told_and_keeps_their_work(manager, adjudicator, disputed, page_of):
    page = opened(page_of(adjudicator), disputed)
    page.keyboard.press("3")
    decide(manager, disputed, READING)
    page.keyboard.press("Enter")
    expect(page.get_by_text("mia decided this review while you had it open")).to_be_visible()
    page.get_by_role("link", name="Reload the review").click()
    expect(page.get_by_text("holds your own unsaved version")).to_be_visible()
    page.get_by_role("button", name="Reopen").click()
    expect(page.get_by_text("The review has changed since")).to_be_visible()
    assert saved(page, disputed).clauses[1]["polarity"] == "positive"


def test_a_stale_decision_is_confirmed_with_one_key(adjudicator, cai, disputed, page_of):
    noted = [READING[0], READING[1] | {"meta": {"note": "Mild counts"}}]
    decide(adjudicator, disputed, noted, reason="A complaint")
    code(cai, disputed, OTHER_READING)
    page = opened(page_of(adjudicator), disputed)
    expect(page.locator(".clause[aria-current=true] .version[aria-pressed=true]")).to_contain_text("Earlier")
    gold = saved(page, disputed)
    assert (bare(gold.clauses), gold.reason, disputed.gold_stale) == (READING, "A complaint", False)
    assert gold.clauses[1]["meta"]["note"] == "Mild counts"


def test_a_unanimous_review_that_was_reopened_can_be_corrected(manager, adjudicator, cai, cleo, page_of):
    review = coded(manager, {cai: READING, cleo: READING})
    reopen(manager, review.pk, "Look at the second clause")
    page = opened(page_of(adjudicator), review)
    page.keyboard.press("ArrowDown")
    page.keyboard.press("2")
    assert (bare(saved(page, review).clauses), review.stage) == (OTHER_READING, Stage.GOLD)


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_no_page_has_an_accessibility_violation(manager, cai, cleo, two_disputes, page_of, theme):
    gold, study = coded(manager, {cai: READING, cleo: READING}), manager.study_id
    page = page_of(manager, color_scheme=theme)
    addresses = [reverse(name, args=[study]) for name in ("adjudication", "decisions", "study_settings")]
    for address in addresses + [
        reverse("adjudicate", args=[study, each.pk]) for each in (two_disputes, gold)
    ]:
        page.goto(address)
        result = Axe().run(page)
        assert not result.violations_count, result.generate_report()
