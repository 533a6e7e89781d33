import json

from annotation.jobs.running import finish
from annotation.models import Coding
from drugreviews.api import reading

SHEET = "Ref;Said;Pill;Stars\n1;Ça marche, it works.;Somnex;4\n2;;Somnex;1\n".encode("cp1252")


def test_a_file_is_imported_with_its_columns_named(api, study):
    columns = {"text": "Said", "id": "Ref", "drug": "Pill", "rating": "Stars", "rating_scale": 5}
    report = api.post("imports/", file=("mine.csv", SHEET), queue="false", status=201, **columns)
    assert (report["finished"], report["added"], sum(report["skipped"].values())) == (True, 1, 1)
    stored = study.reviews.values_list("text", "source_id", "drug", "rating", "rating_scale", "stage")
    assert list(stored) == [("Ça marche, it works.", "1", "Somnex", 4, 5, "pool")]
    assert b"Somnex" in api.get(f"imports/{report['id']}/skipped/")


def test_a_job_imports_in_the_background(api, study):
    report = api.post("imports/", file=("mine.txt", b"It works.\nIt does not.\n"), background="true")
    assert (report["finished"], report["job"]["state"]) == (False, "queued")
    finish(study.jobs.filter(pk=report["job"]["id"]))
    assert api.get(f"imports/{report['id']}/")["added"] == 2


def test_a_peer_s_labels_are_mapped(api):
    line = json.dumps({"text": "Awful rash.", "label": [[0, 11, "ADR"]]}).encode()
    api.post(
        "imports/", file=("ann.jsonl", line), kind="codings", coder="Ann", map="ADR=side_effects,negative"
    )
    coding = Coding.objects.get()
    assert (coding.coder.name, coding.clauses[0]["aspect"]) == ("Ann", "side_effects")


def test_a_bad_upload_is_refused_and_leaves_nothing(api, study, monkeypatch):
    assert "Nope" in api.post("imports/", file=("mine.csv", SHEET), text="Nope", status=422)["error"]
    api.post("imports/", {"file": "text"}, status=415)
    assert api.client.post(api.base + "imports/", {"kind": "gold"}).status_code == 400
    monkeypatch.setattr(reading, "FILE_BYTES", 0)
    api.post("imports/", file=("mine.txt", b"x" * (reading.LARGEST_BODY + 1)), status=413)
    assert not study.imports.exists()
