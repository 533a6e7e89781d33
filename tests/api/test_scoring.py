"""Scoring free text needs a worker, and is in test_script.py."""

import pytest

from annotation.jobs.running import run_pending
from annotation.models import Coding, Split
from tests.evaluation.making import MARKED, add_gold, predictions_file

EDIT = {"kind": "pattern", "term": "terrible", "outcome": "positive"}


@pytest.fixture
def gold(manager, cai, cleo):
    review = add_gold(manager, [cai, cleo])
    add_gold(manager, [cai, cleo], "It works well. |The rash is terrible.", split=Split.TEST)
    run_pending(manager.study)
    return review


def test_a_disagreement_is_fixed_by_an_edit_and_returns_with_a_roll_back(api, study, gold):
    [row] = api.get("disagreements/", expected="positive")["results"]  # and nothing of the test split
    assert (row["clause"], row["predicted"]) == ("The headaches are terrible.", "negative")
    gold.refresh_from_db()
    assert gold.questioned
    address = f"disagreements/{row['id']}/"
    assert api("PATCH", address, {"cause": "lexicon"})["cause"] == "lexicon"

    [effect] = api.post("draft/preview/", {"edits": [EDIT]})["effects"]
    assert (effect["fixed"], effect["broken"], effect["after"]["accuracy"]) == (1, 0, 1)
    assert not api.get("draft/")["changed"]
    draft = api("PATCH", "draft/", {"add": [EDIT]})
    api.post("rule-sets/", {"seen": "another"}, status=409)
    assert api.post("rule-sets/", {"seen": draft["key"]})["name"] == "v1"
    run_pending(study)
    assert api.get(address)["state"] == "fixed"

    api.post("rule-sets/0/roll-back/")
    run_pending(study)
    assert api.get(address)["state"] == "returned"
    api.post(address + "gold-is-wrong/", {"reason": "It is plainly negative."})
    assert api.get("progress/")["disputed"] == 1


def test_a_rule_set_and_a_word_list_come_from_files(api):
    api("PATCH", "draft/", {"add": [EDIT], "base": "paper"})
    api.post("rule-sets/")
    exported = api.send("POST", "rule-sets/1/export/").content
    api.post("rule-sets/0/roll-back/")
    draft = api.post("draft/import/", file=("rules.json", exported))
    assert (draft["base"], draft["edits"]) == ("paper", [EDIT])
    assert api.post("draft/word-lists/", file=("mine.tsv", b"zonked\t-0.5\nperky\t0.5\n"))["words"] == 2
    api("DELETE", "draft/")
    assert api.get("draft/")["edits"] == []
    api("PATCH", "draft/", {"add": [{"kind": "term", "term": "zonked", "prior": 7}]}, status=422)


def test_predictions_are_compared_and_are_no_coder(api, study, gold, tmp_path):
    before = api.get("agreement/"), Coding.objects.count(), api.get("members/")
    lines = predictions_file(
        tmp_path, (MARKED, {"polarity": "positive"}, {"polarity": "positive"})
    ).read_bytes()
    uploaded = api.post("predictions/", file=("model.jsonl", lines), name="my model")
    assert (uploaded["reviews"], uploaded["questions"]) == (1, ["polarity"])
    assert "my model" in api.get("scorers/")["names"]
    started = api.post("evaluations/", {"scorers": ["rules", "my model"]}, status=202)
    run_pending(study)
    scorers = api.get(f"evaluations/{started['id']}/")["scorers"]
    assert [each["questions"]["polarity"]["accuracy"]["value"] for each in scorers] == [0.5, 1]
    assert (api.get("agreement/"), Coding.objects.count(), api.get("members/")) == before
    api("DELETE", f"predictions/{uploaded['id']}/")
    assert "my model" not in api.get("scorers/")["names"]


def test_test_evaluations_are_counted_and_test_text_is_not_scored(api, gold):
    assert [api.post("evaluations/", {"split": "test"})["number"] for _ in range(2)] == [1, 2]
    refusal = api.post("score/", {"text": "It works well. The rash is terrible."}, status=422)
    assert "test review" in refusal["error"]
