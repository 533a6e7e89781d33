import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_a_token_from_the_page_works_in_the_reference_with_no_other_host(
    manager, page_of, drained_server, theme
):
    page, asked, complaints = page_of(manager, color_scheme=theme), [], []
    page.on("request", lambda request: asked.append(request.url))
    page.on("console", lambda message: message.type == "error" and complaints.append(message.text))
    page.goto("/api/tokens/")
    page.get_by_label("What is it for?").fill("Trying it")
    page.get_by_role("button", name="Make a token").click()
    secret = page.get_by_label("Your new token").input_value()
    assert not Axe().run(page).generate_snapshot()

    page.get_by_role("link", name="API reference").click()
    page.get_by_role("button", name="Authorize", exact=True).wait_for()
    assert not Axe().run(page).generate_snapshot()
    page.get_by_role("button", name="Authorize", exact=True).click()
    page.locator(".auth-container input").fill(secret)
    page.get_by_role("button", name="Apply credentials").click()
    page.get_by_role("button", name="Close", exact=True).last.click()
    page.get_by_text("Whose token this is").click()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text('"username": "mia"')
    assert not complaints
    assert all(url.startswith((drained_server.url, "data:")) for url in asked)
