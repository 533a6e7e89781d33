import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from annotation.jobs.running import run_pending
from annotation.models import Batch
from scoring.refining import showing, versions
from scoring.refining.wording import handle
from scoring.rules.edits import NeutralBand, Switch, Term

BAD = Term("cardboard", -1)
FORM = {"kind": "term", "term": "cardboard", "prior": "-1"}


@pytest.fixture
def post(manager, client_of):
    client = client_of(manager)
    return lambda name, data=None: client.post(reverse(name, args=[manager.study_id]), data)


def drafted(study):
    return versions.draft_of(study).recipe.edits


def test_a_preview_shows_development_clauses_and_records_who_saw_them(gold, post, manager, study):
    text = post("preview_rule_edit", FORM).text
    assert "Lunch is cardboard." in text
    assert "Unseen" not in text
    assert set(manager.exposures.values_list("text_key", flat=True)) == {each.text_key for each in gold[:3]}
    assert study.reviews.filter(questioned=True).count() == 3
    assert not drafted(study)


def test_running_figures_say_when_they_count_reviews_that_a_model_chose(
    gold, post, manager, study, client_of
):
    def pages():
        listed = client_of(manager).get(reverse("disagreements", args=[study.pk]))
        return [each.text for each in (post("draft_effect"), post("draft_status"), listed)]

    versions.add_to_draft(manager, [BAD])
    assert not any("model chose" in text or "model-chosen" in text for text in pages())
    study.batches.update(method=Batch.Method.MODEL)
    effect, status, listed = pages()
    assert all("count 3 reviews that a model chose" in text for text in (effect, listed))
    assert "with model-chosen reviews" in status


def test_the_editor_opens_on_what_gold_suggests_and_says_when_nothing_has_the_words(gold, post):
    assert 'value="-0.5" autofocus' in post("rule_editor", {"term": "cardboard", "outcome": "negative"}).text
    assert "No development clause has these" in post("preview_rule_edit", FORM | {"term": "unseen"}).text


def test_the_editor_gives_no_verdict_on_a_test_clause(gold, post):
    assert "This clause" in post("preview_rule_edit", FORM | {"review": gold[1].pk, "start": 0}).text
    assert "This clause" not in post("preview_rule_edit", FORM | {"review": gold[3].pk, "start": 0}).text


def test_much_new_gold_is_left_to_a_worker(gold, post, study, monkeypatch):
    monkeypatch.setattr(showing, "WHILE_WAITING", 1)
    assert "Scoring all the development gold" in post("preview_rule_edit", FORM).text
    run_pending(study)
    assert "Lunch is cardboard." in post("preview_rule_edit", FORM).text


@pytest.mark.parametrize(
    "bad", [{"prior": "2"}, {"prior": "nan"}, {"term": "_"}, {"kind": "cue"}, {"term": ""}]
)
def test_a_bad_edit_is_explained_and_not_kept(post, study, bad):
    assert 'role="alert"' in post("add_rule_edit", FORM | bad).text
    assert not drafted(study)


def test_classes_that_were_ticked_for_another_word_are_not_kept(post, study):
    post("add_rule_edit", FORM | {"classes": "disorder", "classes_of": "rash"})
    assert drafted(study) == (BAD,)


def test_an_edit_can_be_changed_removed_and_undone(post, manager, study):
    versions.add_to_draft(manager, [BAD])
    versions.publish(manager, "")
    assert 'value="cardboard"' in post("rule_editor", {"replacing": handle(BAD)}).text
    post("add_rule_edit", FORM | {"when": "Calmora; acne", "replacing": handle(BAD)})
    (narrowed,) = drafted(study)
    assert narrowed.when == ("acne", "calmora")
    post("remove_rule_edit", {"edit": handle(narrowed)})
    assert not drafted(study)
    post("undo_rule_change", {"edit": handle(BAD)})
    assert drafted(study) == (BAD,)


def test_a_setting_that_is_put_back_leaves_no_edit(post, study):
    post("change_rule_setting", {"rule": "question"})
    post("change_rule_setting", {"band": "0.25"})
    assert drafted(study) == (Switch("question", False), NeutralBand(0.25))
    post("change_rule_setting", {"rule": "question", "on": "on"})
    post("change_rule_setting", {"band": "0"})
    assert not drafted(study)


def test_lists_and_rule_sets_are_uploaded_or_refused_on_the_page(gold, post, study):
    assert "not a rule-set file" in post("rule_versions", {"file": SimpleUploadedFile("a.json", b"{}")}).text
    post("word_lists", {"file": SimpleUploadedFile("ours.csv", b"cardboard,-1"), "use": "gaps"})
    assert re.search(r"Fixes</dt><dd>2<.*Breaks</dt><dd>1<", post("draft_effect").text, re.DOTALL)


def test_two_versions_are_compared(gold, post, manager, study, client_of):
    versions.add_to_draft(manager, [BAD])
    versions.publish(manager, "")
    assert "“cardboard” is worth −1" in client_of(manager).get(reverse("compare_rules", args=[study.pk])).text
    assert "Fixes</dt><dd>1<" in post("compare_rules", {"old": 1, "new": 0}).text
