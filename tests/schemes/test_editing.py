import io
import json

import pytest
from django.core.management import call_command
from django.urls import reverse
from msgspec.structs import replace

from annotation import presets
from annotation.errors import Conflict, Forbidden, Refusal
from annotation.models import Stage, Study
from annotation.scheme import Label, Question
from annotation.schemes.actions import edit
from annotation.schemes.revising import changes, revised
from tests.making import MIXED, add_review, clauses_of, code
from tests.routing.working import fresh

DEFAULT = presets.DEFAULT
READING = clauses_of(MIXED, "cost positive", "side_effects negative")
SEVERITY = Question("", "How severe?", (Label("", "Mild", "m"), Label("", "Very bad", "b")))


def with_labels(scheme=DEFAULT, **edits):
    questions = (
        replace(each, labels=tuple(replace(label, **edits.get(label.value, {})) for label in each.labels))
        for each in scheme.questions
    )
    return replace(scheme, questions=tuple(questions))


def with_questions(*questions):
    return replace(DEFAULT, questions=questions)


@pytest.fixture
def gold(manager, cai, cleo):
    review = add_review(manager)
    code(cai, review, READING), code(cleo, review, READING)
    return review


def exported(study, path):
    call_command("export", study.name, "-o", str(path), stderr=io.StringIO())
    return [json.loads(line) for line in path.read_text().splitlines()]


def test_renaming_one_label_and_retiring_another_leaves_codings_and_exports_valid(
    manager, study, gold, tmp_path
):
    before = exported(study, tmp_path / "before.jsonl")
    draft = with_labels(side_effects={"name": "Adverse effects"}, cost={"retired": True})
    version = edit(manager, draft, based_on=1, note="Match the protocol.")
    assert version.scheme.checked(READING) == READING
    assert exported(study, tmp_path / "after.jsonl") == before
    assert {coding.scheme_version.number for coding in gold.codings.all()} == {1}
    assert changes(DEFAULT, version.scheme) == [
        "Renamed “Side effects” to “Adverse effects”.",
        "Retired “Cost”.",
    ]


def test_a_question_added_mid_study_is_asked_from_then_on(manager, study, cai, cleo, gold, tmp_path):
    half_coded = add_review(manager, source_id="2")
    code(cai, half_coded, READING)
    scheme = edit(manager, with_questions(*DEFAULT.questions, SEVERITY), based_on=1).scheme
    assert scheme.question("how_severe").values == ["mild", "very_bad"]
    with pytest.raises(Refusal, match="has no how severe"):
        scheme.checked(READING)
    code(fresh(cleo), half_coded, [clause | {"how_severe": "mild"} for clause in READING])
    gold.refresh_from_db()
    assert (gold.stage, half_coded.stage) == (Stage.GOLD, Stage.DISPUTED)
    (line,) = exported(study, tmp_path / "gold.jsonl")
    assert scheme.checked(line["clauses"], earlier=True) == line["clauses"]


def test_what_a_draft_leaves_out_is_retired_once_in_use_and_dropped_before():
    draft = with_questions(presets.POLARITY)
    assert revised(DEFAULT, draft, in_use=False) == draft
    scheme = revised(DEFAULT, draft, in_use=True)
    assert scheme.asked == [presets.POLARITY]
    assert scheme.checked(READING) == READING


def test_a_retired_labels_key_is_free_but_its_value_is_never_reused():
    aspect = with_labels(cost={"name": "Old cost", "retired": True}).questions[0]
    draft = with_questions(replace(aspect, labels=(*aspect.labels, Label("", "Cost", "p"))))
    assert revised(DEFAULT, draft, in_use=True).question("aspect").labels[-1].value == "cost_2"


@pytest.mark.parametrize(
    ("draft", "message"),
    [
        (with_labels(cost={"key": "1"}), "“Cost” and “Negative” both have the key 1"),
        (with_labels(cost={"key": "é"}), "one letter from a to z"),
        (with_labels(cost={"name": "DOSAGE"}), "More than one label"),
        (with_labels(cost={"name": ""}), "needs a name"),
        (with_questions(), "at least one question"),
        (with_questions(*DEFAULT.questions, replace(SEVERITY, labels=())), "at least one label"),
        (with_questions(replace(presets.ASPECT, kind="several")), "between one label and several"),
        (replace(DEFAULT, unit="sentence"), "needs a new study"),
        (DEFAULT, "Nothing has changed"),
    ],
)
def test_an_edit_that_would_spoil_the_scheme_is_refused(manager, study, gold, draft, message):
    with pytest.raises(Refusal, match=message):
        edit(manager, draft, based_on=1)
    assert study.scheme_versions.count() == 1


def test_a_label_in_use_cannot_start_to_rule_out_others():
    with pytest.raises(Refusal, match="cannot rule them out"):
        revised(presets.KHOO, with_labels(presets.KHOO, history={"exclusive": True}), in_use=True)


def test_an_edit_does_not_silently_replace_another(manager):
    edit(manager, with_labels(cost={"name": "Price"}), based_on=1)
    with pytest.raises(Conflict, match="mia saved version 2"):
        edit(manager, with_labels(cost={"name": "Money"}), based_on=1)


def test_coders_read_every_version_but_cannot_edit(manager, study, cai, client_of):
    edit(manager, with_labels(cost={"definition": "Money <b>matters</b>."}), based_on=1, note="Shorter.")
    client = client_of(cai)
    current = client.get(reverse("codebook", args=[study.pk])).text
    assert "Money &lt;b&gt;matters" in current and "Shorter." in current
    assert "What the patient pays" in client.get(reverse("codebook_version", args=[study.pk, 1])).text
    assert client.get(reverse("codebook_version", args=[study.pk, 3])).status_code == 404
    with pytest.raises(Forbidden):
        edit(cai, DEFAULT, based_on=2)


@pytest.mark.parametrize("scheme", presets.PRESETS.values())
def test_presets_pass_the_editors_own_checks(scheme):
    assert revised(scheme, scheme, in_use=True) == scheme


def test_a_sentence_has_several_categories_unless_it_is_on_another_drug():
    def checked(*categories):
        return presets.KHOO.checked([{"start": 0, "end": 9, "category": list(categories)}])[0]["category"]

    assert checked("side_effect", "positive") == ["positive", "side_effect"]
    with pytest.raises(Refusal, match="rules out the other labels"):
        checked("other_drug", "history")


def test_the_form_keeps_what_was_typed_through_new_rows_and_a_refusal(manager, study, page_of):
    page = page_of(manager)
    page.goto(reverse("edit_codebook", args=[study.pk]))
    page.get_by_role("group", name="Cost").get_by_label("Label", exact=True).fill("Price")
    page.get_by_label("What changed").fill("Severity matters.")
    page.get_by_role("button", name="Add a question").click()
    question = page.get_by_role("region", name="Question 3")
    question.get_by_label("Question", exact=True).fill("Severity")
    question.get_by_label("Label", exact=True).first.fill("Bad")
    question.get_by_label("Label", exact=True).last.fill("Mild")
    question.get_by_role("button", name="Move up").last.click()
    key = page.get_by_role("group", name="Mild").get_by_label("Key")
    key.fill("E")
    key.press("Enter")
    page.get_by_text("“Effectiveness” and “Mild” both have the key e").wait_for()
    key.fill("m")
    page.get_by_role("button", name="Save as a new version").click()
    page.get_by_text("Version 2 is saved").wait_for()

    version = Study.objects.get(pk=study.pk).scheme_version
    assert version.note == "Severity matters."
    assert changes(DEFAULT, version.scheme) == [
        "Renamed “Cost” to “Price”.",
        "Added the question “Severity”.",
    ]
    assert [(label.value, label.key) for label in version.scheme.questions[2].labels] == [
        ("mild", "m"),
        ("bad", ""),
    ]
