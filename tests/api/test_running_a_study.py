import io
import json
import zipfile

import pytest

from annotation.exports.formats import FORMATS
from annotation.models import Coding, Job
from tests.api.calling import Api
from tests.making import MIXED, add_review, add_reviews, clauses_of, code

GOOD = clauses_of(MIXED, "effectiveness positive", "side_effects negative")
OTHER = clauses_of(MIXED, "effectiveness positive", "side_effects neutral")


@pytest.fixture
def disputed(manager, cai, cleo):
    review = add_review(manager)
    code(cai, review, GOOD)
    code(cleo, review, OTHER)
    return review


@pytest.fixture
def gold(manager, cai, cleo):
    review = add_review(manager, source_id="agreed")
    code(cai, review, GOOD)
    code(cleo, review, GOOD)
    return review


def test_a_study_is_made_changed_deleted_and_restored(api):
    made = api.post("/api/v1/studies/", {"name": "Statins", "team": "pair"}, status=201)
    assert (made["consensus"], made["coders_per_review"], made["my_role"]) == (True, 2, "manager")
    address = f"/api/v1/studies/{made['id']}/"
    assert api("PATCH", address, {"policy": "majority"}) == made | {"policy": "majority"}
    api("DELETE", address, name="Statin", status=422)
    api("DELETE", address, name="Statins", status=204)
    api.get(address, status=404)
    assert len(api.get("/api/v1/studies/")["results"]) == 1
    api.post(address + "restore/", status=204)
    assert api.get(address)["name"] == "Statins"


def test_withdrawing_gold_has_to_be_confirmed(api, gold):
    assert "withdraw_gold" in api("PATCH", "", {"policy": "checked"}, status=422)["error"]
    assert api.get("progress/")["gold"] == 1
    api("PATCH", "", {"policy": "checked", "withdraw_gold": True})
    assert api.get("progress/")["disputed"] == 1


def test_someone_is_invited_promoted_and_removed(api, outsider):
    oz, invitation = Api(outsider), api.post("invitations/", {"note": "Oz"})
    assert invitation["link"] == f"http://testserver/join/{invitation['code']}/"
    assert invitation["code"] not in str(api.get("invitations/"))
    joined = oz.post("/api/v1/invitations/accept/", {"code": invitation["code"]})
    assert api.get("members/", role="coder")["results"] == [joined]
    api("PATCH", f"members/{joined['id']}/", {"role": "adjudicator"})
    assert oz.get(api.base)["my_role"] == "adjudicator"
    api("DELETE", f"members/{joined['id']}/")
    oz.get(api.base, status=404)
    oz.post("/api/v1/invitations/accept/", {"code": invitation["code"]}, status=422)

    second = api.post("invitations/")
    api("DELETE", f"invitations/{second['id']}/")
    oz.post("/api/v1/invitations/accept/", {"code": second["code"]}, status=422)


def test_the_scheme_is_edited_from_the_version_that_was_read(api):
    first = api.get("scheme/")
    edit = {"based_on": 1, "scheme": json.loads(json.dumps(first["scheme"]))}
    edit["scheme"]["questions"].append(
        {"name": "", "title": "Is it sarcasm", "labels": [{"value": "", "name": "Yes"}]}
    )
    added = api("PUT", "scheme/", edit)["scheme"]["questions"][-1]
    assert (added["name"], added["labels"][0]["value"]) == ("is_it_sarcasm", "yes")
    api("PUT", "scheme/", edit, status=409)
    assert api.get("scheme/1/") == first


def test_a_batch_is_drawn_changed_shared_and_closed(api, manager, cai, cleo):
    add_reviews(manager, [f"Review {number}." for number in range(10)])
    batch = api.post("batches/", {"name": "Pilot", "size": 4.0, "seed": 7})
    assert (batch["method"], batch["coders"], batch["progress"]["coding"]) == ("random", 2, 4)
    address = f"batches/{batch['id']}/"
    assert api("PATCH", address, {"name": "First"}) == batch | {"name": "First"}
    assert api.post(address + "share/", {"team": [cai.pk, cleo.pk]}) == {"reviews": 4}
    assert len(api.get("reviews/", batch=batch["id"])["results"]) == 4
    assert api.post(address + "close/")["closed_at"]
    assert api.get("progress/")["pool"] == 10


def test_a_coder_submits_resends_and_revises(manager, cai):
    add_review(manager)
    coder = Api(cai)
    task = coder.post("tasks/next/")["task"]
    assert coder.post("tasks/next/")["task"] == task
    address = f"tasks/{task['id']}/submit/"
    assert (
        coder.post(address, {"clauses": task["clauses"]}, status=422)["error"] == "Clause 1 has no polarity."
    )
    for _ in range(2):
        assert coder.post(address, {"clauses": GOOD}) == {"state": "submitted", "revision": 1}
    coder.post(address, {"clauses": OTHER}, status=409)
    coder.post(address, {"clauses": OTHER, "revision": 1, "codebook": 9}, status=422)
    coder.post(address, {"clauses": OTHER, "revision": 1, "seconds": 12})
    coder.post(address, {"clauses": GOOD}, status=409)  # a late resend undoes nothing
    assert list(Coding.objects.order_by("pk").values_list("seconds", flat=True)) == [None, 12]
    assert [each["clauses"] for each in coder.get("tasks/")["results"]] == [OTHER]
    assert coder.post("tasks/next/")["empty"]["title"] == "You have done all that you can"


def test_a_skip_is_no_coding(api, manager, cai):
    review, coder = add_review(manager), Api(cai)
    coder.post(f"tasks/{coder.post('tasks/next/')['task']['id']}/skip/", {"reason": "Not English"})
    [work] = api.get(f"reviews/{review.pk}/")["work"]
    assert (work["state"], work["skip_reason"], work["clauses"]) == ("skipped", "Not English", None)


def test_a_dispute_is_decided_and_reopened(adjudicator, disputed):
    ada, address = Api(adjudicator), f"adjudication/{disputed.pk}/"
    [listed] = ada.get("disputes/", kind="question:polarity")["results"]
    assert (listed["review_id"], listed["kinds"]) == (disputed.pk, ["question:polarity"])
    assert not ada.get("disputes/", kind="question:aspect")["results"]
    case = ada.get(address)
    assert [stretch["disputed"] for stretch in case["stretches"]] == [False, True]
    ada.post(address + "decide/", {"clauses": GOOD, "seen": "stale"}, status=409)
    gold = ada.post(address + "decide/", {"clauses": GOOD, "seen": case["seen"], "reason": "Groggy is bad."})
    assert ada.get(address)["gold"] == gold
    assert ada.get("decisions/", method="adjudicated")["results"][0]["decided_by"] == "ada"
    ada.post(address + "reopen/", {"gold_id": gold["id"]})
    assert ada.get(address)["authors"][-1] == "Earlier decision"


@pytest.mark.parametrize("detail", ["headline", "statistics", "all"])
def test_agreement_is_that_of_the_codings(api, disputed, detail):
    assert api.get("agreement/", detail=detail)["questions"]["polarity"]["percent"]["value"] == 0.5


def test_an_export_is_the_page_s_file_and_says_what_it_lacks(api, manager, client_of, gold, disputed):
    response = api.send("POST", "exports/")
    asked = {"what": "gold", "format": "jsonl", "rows": 1, "until": gold.gold_id}
    from_page = client_of(manager).post(f"/studies/{manager.study_id}/export/file/", asked)
    assert response.getvalue() == from_page.getvalue()
    assert (response["X-Rows"], response["X-Awaiting-Adjudication"]) == ("1", "1")
    as_csv = api.send("POST", "exports/", {"what": "codings", "format": "csv"})
    assert as_csv["Content-Type"] == FORMATS["csv"].content_type
    assert len(as_csv.getvalue().splitlines()) == 1 + 8


def test_a_release_needs_an_override_and_follows_an_erasure(api, gold, manager, cai, cleo):
    other = add_review(manager, "Too early to say.")
    code(cai, other, clauses_of(other.text))
    code(cleo, other, clauses_of(other.text, "overall negative"))
    assert "override" in api.post("releases/", {"name": "v1"}, status=422)["error"]
    made = api.post("releases/", {"name": "v1", "override": "A pilot"})
    files = zipfile.ZipFile(io.BytesIO(api.post(f"releases/{made['id']}/download/")))
    lines = files.read(next(name for name in files.namelist() if name.endswith("gold.jsonl")))
    assert b"agreed" in lines
    assert b"groggy" not in lines
    assert api("DELETE", f"reviews/{gold.pk}/") == {"erased": 1}
    api.get(f"reviews/{gold.pk}/", status=404)
    [revised] = api.get("releases/")["results"]
    assert revised["revision"] == 2
    assert revised["checksum"] != made["checksum"]


def test_a_job_is_cancelled_and_retried(api, study):
    job = Job.objects.create(study=study, kind="prepare")
    assert api.post(f"jobs/{job.pk}/cancel/")["state"] == "cancelled"
    api.post(f"jobs/{job.pk}/cancel/", status=409)
    assert [each["id"] for each in api.get("jobs/", state="cancelled")["results"]] == [job.pk]
    assert api.post(f"jobs/{job.pk}/retry/")["state"] == "queued"
    assert api.get("workers/") == {"alive": 0}
