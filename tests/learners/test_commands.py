import json
import pickle
from itertools import islice

import pytest
from django.core.management import call_command
from msgspec.structs import replace

from annotation.errors import Refusal
from annotation.files.codings import json_lines, to_json
from annotation.files.reviews import Record
from annotation.models import Review
from scoring import analysis
from scoring.analysis import Analysis
from scoring.language.prepare import BATCH, Failed
from scoring.learners.model import train
from scoring.rules.edits import AspectCue, Pattern
from scoring.rules.recipe_files import to_file
from scoring.rules.recipes import Recipe

TEXT = "It works well. But I wake up with a pounding headache."


@pytest.fixture
def run(tmp_path, monkeypatch, capsys, codings, categorised):
    """A command's output, in a folder that has files to work on. Its messages are left in `.messages`."""
    monkeypatch.chdir(tmp_path)
    files = {
        "gold": codings,
        "few": codings[:2],
        "categories": [replace(a, clauses=b.clauses) for a, b in zip(codings, categorised, strict=True)],
        "new": [Record(TEXT, clauses=[{"start": 0, "end": 18, "aspect": "cost"}, {"start": 19, "end": 54}])],
        "lone": [Record("It gave me a rash.")],
    }
    for name, records in files.items():
        (tmp_path / f"{name}.jsonl").write_bytes(b"".join(json_lines(map(to_json, records))))

    def run(line):
        call_command(*line.split())
        output, run.messages = capsys.readouterr()
        return output

    return run


def clauses(output):
    return json.loads(output)["clauses"]


def test_a_trained_scorer_labels_kept_clauses_afresh_and_can_be_saved(run):
    output = run(
        "analyze new.jsonl --keep-clauses --scorer linear --train gold.jsonl --save-model m.safetensors"
    )
    assert json.loads(output)["coder"] == "linear"
    assert [(each["start"], each["aspect"], each["polarity"]) for each in clauses(output)] == [
        (0, "effectiveness", "positive"),
        (19, "side_effects", "negative"),
    ]
    assert "Learned: aspect, polarity." in run.messages
    assert "each clause alone" not in run.messages
    assert run("analyze new.jsonl --keep-clauses --scorer m.safetensors") == output

    first, second = clauses(run("analyze new.jsonl --scorer m.safetensors --explain"))
    assert second["start"] == 15
    assert first["meta"]["chances"]["polarity"]["positive"] > 0.5


def test_lone_sentences_get_a_model_of_lone_clauses_and_only_the_golds_questions(run):
    (clause,) = clauses(run("analyze lone.jsonl --scorer linear --train categories.jsonl"))
    assert clause == {"start": 0, "end": 18, "category": ["side_effect"], "meta": {}}
    assert "each clause alone" in run.messages
    assert "failed" not in run.messages


def test_khoo_prints_its_coefficients_and_keeps_the_derived_category_out_of_the_labels(run):
    _, second = clauses(run("analyze new.jsonl --scorer khoo --train categories.jsonl"))
    assert second.keys() == {"start", "end", "category", "meta"}
    assert second["meta"] == {"negative_or_side_effect": True}
    assert "Category = side_effect (base rate" in run.messages
    assert "NumberSideEffects" in run.messages


@pytest.mark.parametrize("suffix", ["jsonl", "csv"])
def test_the_test_split_of_an_export_is_not_learned_from(run, db, suffix):
    run("import_codings Sleep gold.jsonl --as-gold")
    run(f"export Sleep -o exported.{suffix}")
    run(f"analyze new.jsonl --scorer svm1 --train exported.{suffix}")
    tests, rest = (Review.objects.filter(split=split).count() for split in ("test", "development"))
    assert f"in the test split: {tests}." in run.messages
    assert f"clauses of {rest} reviews." in run.messages


def test_an_exported_rule_set_scores_and_tags_with_its_own_terms(run, tmp_path):
    recipe = Recipe().adding([Pattern("pounding headache", "positive"), AspectCue("pounding", "cost", 12)])
    (tmp_path / "ours.json").write_bytes(to_file(recipe, "Our rules", ""))
    for options in ("", "--keep-clauses"):
        coding = json.loads(run(f"analyze new.jsonl --scorer ours.json {options}"))
        last = coding["clauses"][-1]
        assert (coding["coder"], last["aspect"], last["polarity"]) == ("Our rules", "cost", "positive")


def test_mondal_needs_no_gold(run):
    assert [each["polarity"] for each in clauses(run("analyze lone.jsonl --scorer mondal"))] == ["negative"]


def test_gold_given_to_the_rules_is_said_to_be_unused(run):
    run("analyze lone.jsonl --train gold.jsonl")
    assert "“rules” learns nothing here, so gold.jsonl is not read" in run.messages


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("analyze new.jsonl --scorer linear", "--train FILE"),
        ("analyze new.jsonl --scorer linear --train few.jsonl", "too little gold"),
        ("analyze new.jsonl --scorer linear --train lone.jsonl", "No clause has labels"),
        ("analyze new.jsonl --scorer liner", "Choose one of: rules, .*linear"),
        ("analyze new.jsonl --scorer svm1 --train gold.jsonl --encoder x", "--scorer neural"),
        (
            "analyze new.jsonl --scorer svm1 --train gold.jsonl --save-model gold.jsonl",
            "ends in .safetensors",
        ),
        ("analyze new.jsonl --save-model m.safetensors", "Only a scorer that learns"),
        ("cross_validate gold.jsonl --folds 1", "at least 2"),
        ("cross_validate few.jsonl", "10 folds need 10"),
        ("cross_validate gold.jsonl --scorer liner", "Choose one of: rules, .*linear"),
    ],
)
def test_refusals(run, capsys, line, message):
    with pytest.raises(Refusal, match=message):
        run(line)
    assert capsys.readouterr().out == ""


def test_a_review_that_cannot_be_parsed_gets_no_labels(categorised, monkeypatch):
    model = train("linear", categorised[:20])
    monkeypatch.setattr(analysis, "prepare", lambda *_: [Failed("no parse")])
    (coding,) = Analysis(model).run([Record("Fine.")])
    assert coding.clauses == [{"start": 0, "end": 5, "category": None, "meta": {"error": "no parse"}}]


def test_helper_processes_score_as_the_parent_does(gold, codings):
    job, reviews = Analysis(train("svm2", gold)), list(islice(codings, BATCH + 2))
    expected = list(job.run(reviews))
    assert list(job.run(reviews, processes=2)) == expected
    assert list(pickle.loads(pickle.dumps(job)).run(reviews)) == expected  # as a spawned one gets it


def test_cross_validate_gives_na_and_kyaings_table(run):
    table = run("cross_validate gold.jsonl")
    result = json.loads(run("cross_validate gold.jsonl --json"))
    pairs = [test["scorers"] for test in result["tests"] if test["question"] == "polarity"]
    assert pairs == [["svm1", "svm2"], ["svm1", "paper"], ["svm2", "paper"]]
    assert "10-fold cross-validation" in table
    for each in result["results"]:
        assert len(each["by_fold"]) == 10
        assert f"{each['figures']['accuracy']['value']:.3f}" in table
