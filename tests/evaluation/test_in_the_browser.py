from axe_playwright_python.sync_playwright import Axe
from django.urls import reverse
from playwright.sync_api import expect

from annotation.jobs.running import run_pending
from annotation.models import Stage
from scoring.disagreements.listing import find


def test_from_a_confusion_to_its_cause_and_back_to_adjudication(page_of, make_gold, manager, study):
    review = make_gold()
    run_pending(study)
    page = page_of(manager)
    page.goto(reverse("disagreements", args=[study.pk]))
    with page.expect_response("**/cause/"):
        page.get_by_label("Cause, row 1").select_option("Context")
    assert find(study).get().cause == "context"

    page.goto(reverse("evaluation", args=[study.pk]))
    run_pending(study)
    cell = page.get_by_role("link", name="1: Positive taken for Negative")
    expect(cell).to_be_visible(timeout=20_000)  # with no reload
    assert Axe().run(page).response["violations"] == []
    cell.click()
    page.get_by_role("link", name="Disagreement", exact=True).click()
    with page.expect_response("**/cause/"):
        page.get_by_role("radio", name="User text").check()
    assert find(study).get().cause == "user_text"

    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="The gold is wrong").click()
    expect(page.get_by_text("has gone back to adjudication")).to_be_visible()
    review.refresh_from_db()
    assert review.stage == Stage.DISPUTED
