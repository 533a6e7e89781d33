import csv
import io
import json

import pytest
from django.core.management import call_command
from django.urls import reverse
from msgspec.structs import replace

from annotation.erasure.actions import erase
from annotation.errors import Forbidden, Refusal
from annotation.gold.deciding import reopen
from annotation.jobs.running import finish, run_pending
from annotation.models import Batch, Coding, Review, Split
from scoring.disagreements.actions import gold_is_wrong
from scoring.disagreements.listing import find
from scoring.evaluation import rule_table
from scoring.evaluation.actions import evaluate, remove_predictions
from scoring.evaluation.entrants import enter, ready, store_answers
from scoring.evaluation.uploads import upload_predictions
from scoring.models.evaluation import Result, RuleTable
from scoring.models.parses import Parse
from scoring.rules.edits import Pattern, Switch
from scoring.scorers import get_scorer
from tests.evaluation.making import LABELS, MARKED, evaluated, predictions_file, published
from tests.evaluation.test_disagreements import decide_again
from tests.making import add_review, clauses_of, code

FIX = Pattern("be terrible", "positive")
GOOD, BAD = {"polarity": "positive"}, {"polarity": "negative"}


def accuracy(report, scorer, question="polarity"):
    return report["scorers"][scorer]["questions"][question]["accuracy"]["value"]


def test_every_version_meets_the_same_gold_by_label_and_by_aspect(make_gold, manager):
    make_gold()
    make_gold("It is awful.", ["overall negative"])
    make_gold("It is lovely.", ["overall negative"], Split.TEST)
    published(manager, FIX)
    report = evaluated(manager)
    assert list(report["scorers"]) == ["v1", "rules", "paper", "vader", "suggestions"]
    assert (accuracy(report, "v1"), accuracy(report, "rules")) == (1, pytest.approx(2 / 3))
    rules = report["scorers"]["rules"]["questions"]["polarity"]
    assert rules["confusion"] == [[1, 0, 0, 0], [0, 0, 0, 0], [1, 0, 1, 0], [0, 0, 0, 0]]
    assert {name: each["accuracy"]["value"] for name, each in rules["by_aspect"].items()} == {
        "overall": 1,
        "effectiveness": 1,
        "side_effects": 0,
    }
    gain = report["scorers"]["v1"]["against"]["rules"]["polarity"]["accuracy"]["change"]["value"]
    assert gain == pytest.approx(1 / 3)
    assert accuracy(report, "paper", "aspect") == accuracy(report, "v1", "aspect") > 0
    assert list(report["scorers"]["vader"]["questions"]) == ["polarity"]


def test_figures_follow_gold_that_is_decided_again_and_say_so(make_gold, manager, study, adjudicator):
    review = make_gold()
    make_gold("It is awful.", ["overall negative"])
    evaluated(manager)
    gold_is_wrong(manager, find(study).get().pk)
    report = evaluated(manager)
    assert (report["reviews"], report["awaiting_adjudication"]) == (1, 1)
    assert "1 coded review awaiting adjudication" in " ".join(report["notes"])
    decide_again(adjudicator, review, "effectiveness positive", "side_effects negative")
    report = evaluated(manager)
    assert (accuracy(report, "rules"), report["after_scorer"]) == (1, 1)


def test_a_batch_that_a_model_chose_is_left_out_and_unassisted_reviews_stand_apart(make_gold, manager):
    make_gold()
    unassisted = make_gold("It costs too much.", ["dosage negative"])
    Review.objects.filter(pk=unassisted.pk).update(assisted=False)
    chosen = make_gold("It is awful.", ["overall positive"])
    Batch.objects.filter(pk=chosen.batch_id).update(method=Batch.Method.MODEL)
    report = evaluated(manager)
    assert (report["reviews"], report["model_chosen"]) == (2, 1)
    by_start = report["scorers"]["rules"]["questions"]["aspect"]["by_start"]
    assert {name: each["accuracy"]["value"] for name, each in by_start.items()} == {
        "assisted": 1,
        "unassisted": 0,
    }


def test_test_evaluations_are_counted_and_give_totals_only(make_gold, manager, study, client_of):
    with pytest.raises(Refusal, match="no gold"):
        evaluate(manager, Split.TEST)
    make_gold(split=Split.TEST)
    client, page = client_of(manager), reverse("test_evaluation", args=[study.pk])
    assert "still unseen" in client.get(page).text
    client.post(page, {"scorers": ["rules", "vader"]})
    report = evaluated(manager, Split.TEST, "rules")
    assert (report["number"], report["test_evaluations"], accuracy(report, "rules")) == (2, 2, 0.5)
    shown = client.get(page, {"number": 1}).text
    assert "test evaluation 1 of 2" in shown
    assert "/clauses/" not in shown
    cell = {"scorer": "rules", "question": "polarity", "gold": "positive", "given": "negative"}
    opened = client.get(reverse("evaluation_clauses", args=[study.pk, report["id"]]), cell, follow=True)
    assert "headaches" not in opened.text + json.dumps(report)
    assert not Result.objects.filter(marks__isnull=False).exists()


def test_the_page_updates_itself_and_a_cell_opens_only_gold_that_stands(
    make_gold, manager, study, adjudicator, client_of
):
    client, page = client_of(manager), reverse("evaluation", args=[study.pk])
    assert "No gold to measure on" in client.get(page).text
    review = make_gold()
    assert client.get(page).context["under_way"]
    run_pending(study)
    shown = client.get(page).context
    assert not shown["under_way"]
    cell = reverse(
        "evaluation_clauses",
        args=[study.pk, shown["evaluation"].pk],
        query={"scorer": "vader", "question": "polarity", "gold": "positive", "given": "negative"},
    )
    assert not manager.exposures.exists()
    assert "The headaches are terrible." in client.get(cell).text
    assert manager.exposures.exists()
    make_gold("It is awful.", ["overall negative"])
    reopen(adjudicator, review.pk)
    assert "headaches" not in client.get(cell).text
    assert client.get(page).context["under_way"]


def test_the_tables_download_in_every_format(make_gold, manager, study, client_of, tmp_path):
    make_gold()
    upload_predictions(manager, "my_model", predictions_file(tmp_path, (MARKED, GOOD, GOOD)), "=100%.jsonl")
    evaluation, client = evaluated(manager)["id"], client_of(manager)
    text = {
        suffix: client.get(reverse("evaluation_tables", args=[study.pk, evaluation, suffix])).content.decode(
            "utf-8-sig"
        )
        for suffix in ("csv", "md", "tex", "json")
    }
    rows = {tuple(row[:4]): row[4] for row in csv.reader(io.StringIO(text["csv"]))}
    assert float(rows["Polarity", "rules", "", "Accuracy"]) == 0.5
    assert float(rows["Polarity by label", "rules", "Positive", "Recall"]) == 0.5
    assert "| rules | 2 | 0.500 |" in text["md"]
    assert r"my\_model & 2 & 1.000" in text["tex"]
    assert all("evaluated 0 times" in each for each in text.values())


def test_the_command_runs_the_jobs_itself(make_gold, study):
    make_gold()
    output = io.StringIO()
    call_command("evaluate", study.name, "--scorer=paper", "--scorer=vader", "--json", stdout=output)
    assert [each["name"] for each in json.loads(output.getvalue())["scorers"]] == ["paper", "vader"]
    call_command("evaluate", study.name, stdout=output)
    assert "Polarity: paired bootstrap tests" in output.getvalue()
    with pytest.raises(Refusal, match="Choose from: rules"):
        call_command("evaluate", study.name, "--scorer=v9")


def test_a_review_that_could_not_be_parsed_is_wrong_and_not_left_out(make_gold, manager):
    Parse.objects.create(review=make_gold(), error="MemoryError")
    assert evaluated(manager)["scorers"]["rules"]["questions"]["polarity"]["confusion"][2] == [0, 0, 0, 2]


def test_figures_are_worked_out_again_after_an_upgrade_of_a_scorer(make_gold, manager, monkeypatch):
    make_gold()
    evaluated(manager, Split.DEVELOPMENT, "vader")
    monkeypatch.setattr(get_scorer("vader"), "version", "newer")
    monkeypatch.setattr(get_scorer("vader"), "NEUTRAL_BAND", 1)
    assert accuracy(evaluated(manager, Split.DEVELOPMENT, "vader"), "vader") == 0


def test_a_learned_scorer_is_compared_once_ready_and_by_its_stored_answers(make_gold, manager, study):
    review = make_gold()
    entrant = enter(study, "linear", questions=["aspect", "polarity"], version="1")
    store_answers(entrant, {review.pk: clauses_of(MARKED, *LABELS)})
    assert "linear" not in evaluated(manager)["scorers"]
    ready(entrant)
    assert accuracy(evaluated(manager), "linear") == 1
    entrant = enter(study, "linear", questions=["aspect", "polarity"], version="2")
    store_answers(entrant, {review.pk: clauses_of(MARKED)})
    ready(entrant)
    assert accuracy(evaluated(manager), "linear") == 0


def test_uploads_are_aligned_openly_and_are_nobodys_coding(make_gold, manager, study, tmp_path):
    make_gold()
    make_gold("It is awful.", ["overall negative"])
    path = predictions_file(tmp_path, (MARKED.replace("|", ""), {"Polarity": "Positive"}), ("Not ours.", BAD))
    before = Coding.objects.count(), study.members.count()
    uploaded = upload_predictions(manager, "bert", path, path.name)
    assert (uploaded.reviews, uploaded.unmatched) == (1, 1)
    assert "line 2" in uploaded.notes[0]
    assert (Coding.objects.count(), study.members.count()) == before
    report = evaluated(manager)
    bert = report["scorers"]["bert"]
    assert (accuracy(report, "bert"), bert["realigned"], list(bert["questions"])) == (1, 2, ["polarity"])
    assert bert["boundaries"]["all"]["recall"]["value"] == 0
    assert bert["against"]["rules"]["polarity"]["accuracy"]["change"]["value"] == 0.5  # on the one review
    assert "answered only 1" in " ".join(report["notes"])
    remove_predictions(manager, "bert")
    assert "bert" not in evaluated(manager)["scorers"]


@pytest.mark.parametrize(
    ("name", "lines", "message"),
    [
        ("v2", [(MARKED, GOOD, GOOD)], "own scorers"),
        ("<b>", [(MARKED, GOOD, GOOD)], "Name the model"),
        ("bert", [(MARKED, GOOD, {"polarity": "glad"})], "Line 1.*not in the scheme"),
        ("bert", [(MARKED, GOOD, BAD), (MARKED, BAD, BAD)], "Line 2.*also in line 1"),
        ("bert", [("Not ours.", GOOD)], "No line"),
        ("bert", [(MARKED, {}, {})], "answer none"),
    ],
)
def test_a_bad_upload_says_why_and_keeps_the_earlier_one(
    make_gold, manager, study, tmp_path, name, lines, message
):
    make_gold()
    kept = upload_predictions(
        manager, "bert", predictions_file(tmp_path, (MARKED, GOOD, GOOD)), "first"
    ).entrant
    with pytest.raises(Refusal, match=message):
        upload_predictions(manager, name, predictions_file(tmp_path, *lines), "second")
    assert study.entrants.get(ready=True).version == kept.version
    assert kept.answers.count() == 1


def test_a_question_with_several_choices_is_evaluated(manager, study, cai, cleo, tmp_path, client_of):
    topics = replace(
        study.scheme.question("aspect"), name="topics", title="Topics", kind="several", machine=None
    )
    scheme = replace(study.scheme, questions=(topics,)).to_json()
    study.scheme_versions.update(definition=scheme)
    del study.scheme_version
    review = add_review(manager, "It is cheap and it works.")
    Review.objects.update(split=Split.DEVELOPMENT)
    for coder in (cai, cleo):
        code(coder, review, [{"start": 0, "end": 25, "topics": ["effectiveness", "cost"]}])
    with predictions_file(tmp_path, (review.text, {"topics": ["cost"]})).open("rb") as file:
        client_of(manager).post(reverse("predictions", args=[study.pk]), {"name": "bert", "file": file})
    figures = evaluated(manager)["scorers"]["bert"]["questions"]["topics"]
    assert (figures["accuracy"]["value"], figures["macro_f1"]["value"]) == (0, 0.5)
    assert "in every label" in client_of(manager).get(reverse("evaluation", args=[study.pk])).text
    assert client_of(manager).get(reverse("disagreements", args=[study.pk])).status_code == 200


def test_no_aspect_is_held_against_the_suggestions_where_sentences_are_coded(make_gold, manager, study):
    study.scheme_versions.update(definition=replace(study.scheme, unit="sentence").to_json())
    del study.scheme_version
    make_gold("It is awful.", ["overall negative"])
    assert not evaluated(manager)["scorers"]["suggestions"]["questions"]


def test_only_managers_evaluate_or_upload(make_gold, adjudicator, tmp_path):
    make_gold()
    for act in (evaluate, rule_table.request, lambda actor: upload_predictions(actor, "m", tmp_path, "m")):
        with pytest.raises(Forbidden):
            act(adjudicator)


def test_a_review_erased_in_the_middle_of_an_evaluation_is_passed_over(make_gold, manager, study):
    review = make_gold()
    make_gold("It is awful.", ["overall negative"])
    evaluated(manager)
    study.evaluations.update(finished=False)
    Result.objects.all().delete()
    erase(manager, review.pk)
    assert accuracy(evaluated(manager), "rules") == 1


def test_the_rule_table_waits_for_gold_that_is_not_parsed_yet(make_gold, manager, study):
    make_gold()
    assert not Parse.objects.exists()
    rule_table.request(manager)
    finish(study.jobs.filter(kind="rule_table"))
    assert RuleTable.objects.get().counts[rule_table.ALL] == {"fired": 2, "right": 1}


def test_the_effect_of_removing_a_rule_is_that_of_switching_it_off(make_gold, manager, study, client_of):
    make_gold()
    make_gold("I do not like it. |It is not good.", ["overall negative"] * 2)
    before, client = accuracy(evaluated(manager), "rules"), client_of(manager)
    client.post(reverse("rule_table", args=[study.pk]))
    run_pending(study)
    rows = rule_table.rows(RuleTable.objects.get())
    assert {row["name"] for row in rows} == get_scorer().rule_set.rules
    top = rows[0]
    assert (top["coverage"], top["accuracy"]) == (0.5, 1)
    assert top["title"] in client.get(reverse("rule_table", args=[study.pk])).text
    assert top["name"].encode() in client.get(reverse("rule_table_csv", args=[study.pk])).getvalue()
    published(manager, Switch(top["name"], False))
    assert accuracy(evaluated(manager), "v1") - before == pytest.approx(top["effect"])
    assert top["effect"] < 0
    assert RuleTable.objects.get().outdated
