from axe_playwright_python.sync_playwright import Axe
from django.urls import reverse
from playwright.sync_api import expect

from annotation.jobs.running import run_pending


def test_from_training_to_a_chosen_batch(page_of, make_gold, manager, study):
    def finish(button, shown):
        page.get_by_role("button", name=button, exact=True).click()
        expect(page.get_by_role("button", name="Cancel")).to_be_visible(timeout=30_000)
        run_pending(study)
        expect(page.get_by_text(shown).first).to_be_visible(timeout=30_000)  # with no reload
        page.wait_for_load_state()
        assert Axe().run(page).response["violations"] == []

    make_gold()
    page = page_of(manager)
    page.goto(reverse("models", args=[study.pk]))
    page.get_by_role("button", name="Train", exact=True).click()
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_role("button", name="Cancel")).to_be_hidden(timeout=30_000)
    assert study.jobs.get().state == "cancelled"
    finish("Train", "linear, version 1")

    page.get_by_role("link", name="Learning curve").click()
    finish("Draw the curve", "Too early to tell")
    page.get_by_role("link", name="Suggestions").click()
    expect(page.get_by_role("radio", name="linear, version 1")).to_be_visible()
    page.get_by_role("link", name="Choose a batch").click()
    page.get_by_label("How many reviews?").fill("3")
    finish("Choose and queue", "Batches that a model chose")
