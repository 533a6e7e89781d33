import os

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from playwright.sync_api import expect

from annotation.models import Gold, Role, Stage
from tests.imports.files import REVIEWS, add_review_file, jsonl, line
from tests.making import add_member


def upload(client, study, content, name="reviews.csv"):
    file = SimpleUploadedFile(name, content.encode())
    return client.post(reverse("import", args=[study.pk]), {"file": file}, follow=True)


def columns(*uses, **fields):
    return {f"column_{n}": use for n, use in enumerate(uses, 1)} | {"coding": "all", "confirm": ""} | fields


def test_a_manager_uploads_changes_a_guess_and_reads_the_report(manager, study, page_of, tmp_path):
    page = page_of(manager)
    page.goto(reverse("import", args=[study.pk]))
    content = REVIEWS.replace("age", "illness").encode()
    page.set_input_files("[type=file]", {"name": "<b>sleep.csv", "mimeType": "text/csv", "buffer": content})
    page.get_by_role("button", name="Upload and preview").click()
    expect(page.get_by_label("review", exact=True)).to_have_value("text")
    expect(page.locator("#result")).to_contain_text("I'm sleeping at last.")

    page.get_by_label("illness").select_option("drug")
    expect(page.get_by_role("alert")).to_contain_text("“drug” and “illness” cannot both be the drug")
    page.get_by_label("illness").select_option("condition")
    expect(page.locator("#result")).to_contain_text("29")
    assert not study.reviews.exists()

    page.get_by_role("button", name="Import reviews").click()
    expect(page.get_by_role("status")).to_have_text("Added 4 reviews from “<b>sleep.csv”.")
    with page.expect_download() as skipped:
        page.get_by_role("link", name="Download the skipped rows").click()
    assert "No review text" in skipped.value.path().read_text()
    assert study.reviews.get(source_id="3").condition == "29"
    assert not list(tmp_path.glob("uploads/*"))


def test_a_bad_file_is_named_with_its_row_and_cause_and_not_kept(manager, study, client_of, tmp_path):
    response = upload(client_of(manager), study, REVIEWS + "5,Somnex,Good, but slow,4,33\n")
    assert "“reviews.csv” was not imported. Row 7 has 6 cells" in response.text
    assert not study.reviews.exists()
    assert not list(tmp_path.glob("uploads/*"))


def test_a_text_column_that_cannot_be_guessed_can_be_chosen(manager, study, client_of):
    client = client_of(manager)
    preview = upload(client, study, "a,b\nSomnex,Fine\n")
    assert "Choose the column that holds it" in preview.text
    report = client.post(preview.request["PATH_INFO"], columns("drug", "text", coding="sample"), follow=True)
    assert "Draw a sample" in report.text
    assert study.reviews.get(drug="Somnex", text="Fine").stage == Stage.POOL


def test_confirming_twice_imports_once(manager, study, client_of):
    client = client_of(manager)
    address = upload(client, study, "review\nFine.\n").request["PATH_INFO"]
    client.post(address, columns("text"))
    assert "has been imported" in client.post(address, columns("text"), follow=True).text
    assert study.imports.count() == 1


def test_a_codings_file_is_recognised_and_can_be_gold(manager, study, client_of):
    client = client_of(manager)
    preview = upload(client, study, jsonl(line("ana"), line("ben", marked="Bad.")), "work.jsonl")
    assert "2 coders in all" in preview.text
    assert (
        "Added 2 gold reviews"
        in client.post(preview.request["PATH_INFO"], {"kind": "gold"}, follow=True).text
    )
    assert Gold.objects.count() == 2


def test_an_abandoned_upload_is_deleted_after_a_day(manager, study, client_of, tmp_path):
    upload(client_of(manager), study, REVIEWS)
    (abandoned,) = tmp_path.glob("uploads/*")
    os.utime(abandoned, (0, 0))
    upload(client_of(manager), study, REVIEWS)
    assert not abandoned.exists()


def test_an_upload_is_its_uploaders_alone(manager, study, client_of):
    address = upload(client_of(manager), study, REVIEWS).request["PATH_INFO"]
    assert client_of(add_member(study, "max", Role.MANAGER)).get(address).status_code == 302


@pytest.mark.parametrize("name", ["import_report", "skipped_rows"])
def test_reports_are_for_the_studys_managers(manager, adjudicator, outsider, client_of, name):
    report = add_review_file(manager)
    assert client_of(adjudicator).get(reverse(name, args=[report.study_id, report.pk])).status_code == 403
    assert client_of(outsider).get(reverse(name, args=[outsider.study_id, report.pk])).status_code == 404
