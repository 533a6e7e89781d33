"""The main job as people do it: in browsers, on a real server and worker, from an empty site to gold."""

import csv
import json
import re

from playwright.sync_api import expect

from tests.site import new_site

REVIEWS = """\
Medicine;Taken for;Stars;Review
Somnex;Insomnia;7;"It works well, but it gives me terrible headaches."
Somnex;Insomnia;9;"I love it &amp; I sleep soundly."
Somnex;Insomnia;5;
Calmol;Anxiety;2;Awful drug. I take it at night.
"""
# The keys for each clause's aspect and polarity, by the review's first word.
CAI = {"It": ["e3", "s1"], "I": ["o3"], "Awful": ["o1", "d2"]}
CLEO = CAI | {"Awful": ["o1", "d3"]}
SECOND_CLAUSE = {"It": "but it", "Awful": "I take"}


def sign_up(page, link, name):
    page.goto(link)
    page.get_by_label("Username").fill(name)
    page.get_by_label("Password", exact=True).fill("a quiet harbour")
    page.get_by_label("Password again").fill("a quiet harbour")
    page.get_by_role("button", name="Create account").click()
    return page


def go(page, name):
    page.get_by_role("navigation", name="Study").get_by_role("link", name=name, exact=True).click()


def invitation(page, role):
    go(page, "People")
    page.get_by_label("Role", exact=True).select_option(label=role)
    page.get_by_role("button", name="Make a link").click()
    return page.get_by_label("Invitation link").input_value()


def recut(page, second_clause):
    """Merges the suggested clauses into one, then splits it again before these words."""
    rows = page.locator(".clause")
    while rows.count() > 1:
        page.keyboard.press("Delete")
    if second_clause:
        while not page.get_by_text(f"Split before “{second_clause}").count():
            page.keyboard.press("ArrowRight")
        page.keyboard.press("Space")
    expect(rows).to_have_count(2 if second_clause else 1)


def code_everything(page, keys):
    page.get_by_role("link", name="Start coding").click()
    left = dict(keys)
    while left:
        first = page.locator(".clause .review-text").first
        expect(first).to_have_text(re.compile(rf"^({'|'.join(left)}) "), timeout=60_000)
        assert "Stars" not in page.content()
        word = first.inner_text().split()[0]
        recut(page, SECOND_CLAUSE.get(word))
        page.keyboard.type("".join(left.pop(word)))
        page.keyboard.press("Enter")
    expect(page.locator("section.empty h2")).to_be_visible(timeout=30_000)
    expect(page.locator("#save-status")).to_have_text("Saved")


def download(page, format_name):
    form = page.get_by_role("form", name="Gold")
    form.get_by_role("combobox").select_option(label=format_name)
    with page.expect_download() as started:
        form.get_by_role("button", name="Download").click()
    return started.value.path().read_text(encoding="utf-8-sig").splitlines()


def test_two_coders_and_an_adjudicator_turn_an_upload_into_gold(tmp_path, new_page):
    (tmp_path / "reviews.csv").write_text(REVIEWS)
    with new_site(tmp_path / "home") as site, site.serving():
        mia = sign_up(new_page(site.url), site.first_account_link, "mia")
        mia.get_by_role("link", name="Create a study").click()
        mia.get_by_label("Name").fill("Sleep aids")
        mia.get_by_role("button", name="Create study").click()

        mia.locator("#next-step").click()
        mia.locator("input[type=file]").set_input_files(tmp_path / "reviews.csv")
        mia.get_by_role("button", name="Upload and preview").click()
        expect(mia.locator("#result")).to_contain_text("I love it & I sleep soundly.")
        mia.get_by_role("button", name="Import reviews").click()
        expect(mia.locator(".stats dd")).to_have_text(["4", "3", "1"])
        go(mia, "Overview")
        expect(mia.locator("progress")).to_have_count(0, timeout=120_000)

        code_everything(sign_up(new_page(site.url), invitation(mia, "Coder"), "cai"), CAI)
        code_everything(sign_up(new_page(site.url), invitation(mia, "Coder"), "cleo"), CLEO)

        go(mia, "Agreement")
        # Of five clauses, they differ on one polarity: κ = (4/5 − 2/5) / (1 − 2/5).
        expect(mia.locator(".card", has_text="Polarity").first).to_contain_text(re.compile(r"κ\s*0\.667"))

        ada = sign_up(new_page(site.url), invitation(mia, "Adjudicator"), "ada")
        expect(ada.get_by_role("heading", name="Adjudicate 1 review")).to_be_visible()
        ada.locator("#next-step").click()
        expect(ada.locator(".clause[aria-current=true]")).to_contain_text("I take it at night.")
        ada.keyboard.press("1")  # neither coder's label, and one that the scorer will not give
        ada.keyboard.press("Enter")
        expect(ada.locator(".empty h2")).to_be_visible(timeout=30_000)

        go(mia, "Scorer")
        mia.get_by_role("link", name="I take it at night.").click(timeout=60_000)
        expect(mia.locator(".tree")).to_contain_text("night")
        mia.get_by_role("link", name="Try a sentence").click()
        mia.get_by_label("Sentence").fill("It did not help.")
        expect(mia.locator("#result")).to_contain_text("Negative", timeout=30_000)

        go(mia, "Export")
        lines, rows = download(mia, "JSON Lines"), list(csv.DictReader(download(mia, "CSV")))
        assert site.run("export", "Sleep aids").stdout.splitlines() == lines

    gold = {
        (line["text"][each["start"] : each["end"]], each["aspect"], each["polarity"])
        for line in map(json.loads, lines)
        for each in line["clauses"]
    }
    assert gold == {
        ("It works well,", "effectiveness", "positive"),
        ("but it gives me terrible headaches.", "side_effects", "negative"),
        ("I love it & I sleep soundly.", "overall", "positive"),
        ("Awful drug.", "overall", "negative"),
        ("I take it at night.", "dosage", "negative"),
    }
    assert {(row["clause"], row["aspect"], row["polarity"]) for row in rows} == gold
