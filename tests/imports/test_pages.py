from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from django.utils import timezone
from playwright.sync_api import expect

from annotation.imports import starting
from annotation.jobs import running
from annotation.models import Gold, Job, Role, Stage
from annotation.models.imports import Upload, UploadPart
from tests.imports.files import REVIEWS, add_review_file, jsonl, line
from tests.making import add_member


def upload(client, study, content, name="reviews.csv"):
    file = SimpleUploadedFile(name, content.encode())
    return client.post(reverse("import", args=[study.pk]), {"file": file}, follow=True)


def columns(*uses, **fields):
    return {f"column_{n}": use for n, use in enumerate(uses, 1)} | {"coding": "all", "confirm": ""} | fields


def test_a_manager_uploads_changes_a_guess_and_reads_the_report(manager, study, page_of):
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
    assert not UploadPart.objects.exists()


def test_a_bad_file_is_named_with_its_row_and_cause_and_not_kept(manager, study, client_of):
    response = upload(client_of(manager), study, REVIEWS + "5,Somnex,Good, but slow,4,33\n")
    assert "“reviews.csv” was not imported. Row 7 has 6 cells" in response.text
    assert not study.reviews.exists()
    assert not UploadPart.objects.exists()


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
        in client.post(preview.request["PATH_INFO"], {"kind": "gold", "confirm": ""}, follow=True).text
    )
    assert Gold.objects.count() == 2


def test_an_abandoned_upload_is_deleted_after_a_day(manager, study, client_of):
    upload(client_of(manager), study, REVIEWS)
    Upload.objects.update(created_at=timezone.now() - timedelta(hours=25))
    upload(client_of(manager), study, REVIEWS, "later.csv")
    assert [part.upload.name for part in UploadPart.objects.all()] == ["later.csv"]


def test_a_manager_maps_another_tools_labels_and_treats_its_gaps(manager, study, page_of):
    page = page_of(manager)
    page.goto(reverse("import", args=[study.pk]))
    text = "It helps, but I itch. My sister takes it as well."
    content = jsonl(
        {"id": 1, "text": text, "label": [[0, 8, "efficacy-pos"], [14, 20, "ADR"]], "Comments": []}
    )
    page.set_input_files(
        "[type=file]", {"name": "ana.jsonl", "mimeType": "text/plain", "buffer": content.encode()}
    )
    page.get_by_role("button", name="Upload and preview").click()
    expect(page.get_by_role("alert")).to_contain_text("not in the scheme: “ADR”, “efficacy”")
    expect(page.get_by_label("Polarity of “pos”")).to_have_value("positive")

    page.get_by_label("Aspect of “efficacy”").select_option("effectiveness")
    page.get_by_label("Aspect of “ADR”").select_option("side_effects")
    page.get_by_label("Polarity of “ADR”").select_option("negative")
    expect(page.get_by_role("alert")).to_contain_text("over 3 words in a row, has no label")
    page.get_by_label("Make them a clause of their own").check()
    page.get_by_label("Aspect of unlabelled words").select_option("overall")
    page.get_by_label("Polarity of unlabelled words").select_option("neutral")
    expect(page.locator("#result")).to_contain_text("1 coding can be imported")

    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_role("status")).to_have_text("Added 1 coding from “ana.jsonl”.")
    clauses = study.reviews.get().assignments.get().latest.clauses
    assert [(text[c["start"] : c["end"]], c["aspect"], c["polarity"]) for c in clauses] == [
        ("It helps,", "effectiveness", "positive"),
        ("but I itch.", "side_effects", "negative"),
        ("My sister takes it as well.", "overall", "neutral"),
    ]


def test_a_large_file_shows_its_progress_and_if_refused_leads_back(manager, study, client_of, monkeypatch):
    monkeypatch.setattr(starting, "LARGE_BYTES", 10)
    client = client_of(manager)
    rows = "".join(f"{'x' * 600},Review {number}\n" for number in range(3))
    address = upload(client, study, f"note,review\n{rows}").request["PATH_INFO"]
    waiting = client.post(address, columns("drug", "text"), follow=True)
    assert "<progress" in waiting.text
    running.run(Job.objects.get().pk, give_way=False)
    refused = client.get(waiting.request["PATH_INFO"]).text
    assert "Row 2: The drug has 600 characters" in refused
    assert address in refused

    client.post(address, columns("keep", "text"))
    running.run(Job.objects.get().pk, give_way=False)
    assert "Added 3 reviews" in client.get(waiting.request["PATH_INFO"]).text


def test_a_file_can_be_read_another_way(manager, study, client_of):
    client = client_of(manager)
    preview = upload(client, study, "One.\nTwo.\n\nThree.\n", "notes.txt")
    assert "3 rows" in preview.text
    assert "--paragraphs" not in preview.text
    client.post(preview.request["PATH_INFO"] + "?paragraphs=True", columns("text"))
    assert sorted(study.reviews.values_list("text", flat=True)) == ["One. Two.", "Three."]


def test_an_upload_is_its_uploaders_alone(manager, study, client_of):
    address = upload(client_of(manager), study, REVIEWS).request["PATH_INFO"]
    assert client_of(add_member(study, "max", Role.MANAGER)).get(address).status_code == 302


@pytest.mark.parametrize("name", ["import_report", "skipped_rows"])
def test_reports_are_for_the_studys_managers(manager, adjudicator, outsider, client_of, name):
    report = add_review_file(manager)
    assert client_of(adjudicator).get(reverse(name, args=[report.study_id, report.pk])).status_code == 403
    assert client_of(outsider).get(reverse(name, args=[outsider.study_id, report.pk])).status_code == 404
