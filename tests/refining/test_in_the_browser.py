from axe_playwright_python.sync_playwright import Axe
from django.urls import reverse
from playwright.sync_api import expect

from annotation.jobs.running import run_pending
from scoring.disagreements.listing import find
from scoring.refining import versions
from scoring.rules.edits import AspectCue, Pattern, Switch, Term


def assert_accessible(page):
    result = Axe().run(page)
    assert not result.violations_count, result.generate_report()


def test_from_a_disagreement_to_a_published_fix(gold, manager, study, page_of):
    page = page_of(manager)
    page.goto(reverse("disagreements", args=[study.pk]))
    page.get_by_role("link", name="Lunch is cardboard.").click()
    page.get_by_role("button", name="cardboard").click()
    editor = page.get_by_role("dialog")
    editor.get_by_role("button", name="−1").click()
    expect(editor).to_contain_text("This clause is right")
    expect(editor).to_contain_text("The box is cardboard.")  # which it would break
    assert_accessible(page)

    editor.get_by_role("button", name="Calmora").click()
    expect(editor).to_contain_text("only for calmora")
    expect(editor).not_to_contain_text("The box is cardboard.")
    editor.get_by_role("button", name="Add to draft").click()
    expect(page.get_by_text("The draft fixes this clause")).to_be_visible()

    page.get_by_role("link", name="Review and publish").click()
    expect(page.locator(".what-if")).to_contain_text("Lunch is cardboard.")
    assert_accessible(page)
    page.get_by_label("What is new").fill("Taste")
    page.get_by_role("button", name="Publish v1").click()
    expect(page.get_by_text("Published v1.")).to_be_visible()
    assert_accessible(page)

    run_pending(study)
    assert versions.in_force(study).recipe.edits == (Term("cardboard", -1, when=("calmora",)),)
    assert [each.review_id for each in find(study)] == [gold[0].pk]
    assert [each.review_id for each in find(study, state="fixed")] == [gold[1].pk]


def test_a_pattern_is_picked_from_the_clause_and_a_rule_is_switched_off(gold, manager, study, page_of):
    page = page_of(manager, color_scheme="dark")
    page.goto(reverse("disagreement", args=[study.pk, find(study).get(review=gold[0]).pk]))
    page.get_by_role("button", name="toast").click()
    editor = page.get_by_role("dialog")
    editor.get_by_role("button", name="cardboard").click()
    editor.get_by_role("radio", name="Pattern").check()
    expect(editor).to_contain_text("This clause is right")
    editor.get_by_label("Words", exact=True).press("Enter")
    expect(page.get_by_text("The draft has 1 change.")).to_be_visible()

    page.goto(reverse("rule_settings", args=[study.pk]))
    page.get_by_role("checkbox", name="Question").uncheck()
    expect(page.get_by_text("The draft has 2 changes.")).to_be_visible()
    assert_accessible(page)
    expected = Pattern("toast ... cardboard", "negative"), Switch("question", False)
    assert versions.draft_of(study).recipe.edits == expected


def test_an_aspect_cue_is_taught_from_an_aspect_disagreement(add_gold, manager, study, page_of):
    add_gold("There goes the piggy.", "cost negative")
    run_pending(study)
    page = page_of(manager)
    page.goto(reverse("disagreement", args=[study.pk, find(study, kind="aspect").get().pk]))
    page.get_by_role("button", name="piggy").click()
    expect(page.get_by_role("dialog")).to_contain_text("This clause is right")
    page.get_by_role("button", name="Add to draft").click()
    expect(page.get_by_text("The draft fixes this clause")).to_be_visible()
    assert versions.draft_of(study).recipe.edits == (AspectCue("piggy", "cost"),)
