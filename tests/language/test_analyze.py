import json
import subprocess
from itertools import count, islice

import psutil
import pytest
from django.core.management import call_command

from annotation.errors import Refusal
from annotation.files.codings import read_codings
from annotation.files.reviews import Record
from scoring import analysis
from scoring.analysis import Analysis
from scoring.language.prepare import BATCH, Failed
from scoring.rules.score import failure
from scoring.scorers import get_scorer
from tests.site import new_site, wait_until

TEXT = "It works but I wake up groggy."


@pytest.fixture
def analyze(tmp_path, capsys):
    """The codings that the command prints for a file's content. Its messages are left in `.messages`."""

    def analyze(name, content, *options):
        (tmp_path / name).write_text(content)
        call_command("analyze", str(tmp_path / name), *options)
        analyze.output, analyze.messages = capsys.readouterr()
        return [json.loads(line) for line in analyze.output.splitlines()]

    return analyze


def labels(coding):
    return [
        (clause["start"], clause["end"], clause["aspect"], clause["polarity"]) for clause in coding["clauses"]
    ]


def test_each_review_that_is_not_blank_gets_a_line_in_order(analyze, tmp_path):
    table = f"id,drug,condition,review\n7,Somnivex,Insomnia,{TEXT}\n8,,,  \n9,,,Cheap &amp; cheerful.\n"
    first, second = analyze("reviews.csv", table)
    assert (first["id"], first["drug"], first["coder"], first["text"]) == ("7", "Somnivex", "rules", TEXT)
    assert labels(first) == [(0, 8, "effectiveness", "positive"), (9, 30, "side_effects", "negative")]
    assert first["clauses"][0]["meta"].keys() == {"score"}
    assert (second["id"], second["text"]) == ("9", "Cheap & cheerful.")
    assert "2/2" in analyze.messages
    assert get_scorer().lexicon in analyze.messages

    (tmp_path / "codings.jsonl").write_text(analyze.output)
    assert [len(coding.clauses) for coding in read_codings(tmp_path / "codings.jsonl")] == [2, 1]


def test_kept_clauses_are_labelled_afresh(analyze):
    coded = {
        "text": TEXT,
        "coder": "c1",
        "clauses": [{"start": 0, "end": 30, "aspect": "cost", "mood": "calm"}],
    }
    lines = f"{json.dumps(coded)}\n{json.dumps({'text': TEXT})}\n"
    kept, uncut = analyze("coded.jsonl", lines, "--keep-clauses")
    (clause,) = kept["clauses"]
    assert clause.keys() == {"start", "end", "aspect", "polarity", "meta"}
    assert (clause["end"], kept["coder"]) == (30, "rules")
    assert clause["aspect"] != "cost"
    assert len(uncut["clauses"]) == 2
    assert "no clauses to keep, so the review is split as usual (1 of 2)" in analyze.messages
    assert [len(coding["clauses"]) for coding in analyze("coded.jsonl", lines)] == [2, 2]


def test_explain_adds_the_trace_and_the_terms(analyze):
    (coding,) = analyze("one.csv", f"review\n{TEXT}", "--explain", "--scorer=paper")
    meta = coding["clauses"][1]["meta"]
    assert coding["coder"] == "paper"
    assert "groggy" in [
        TEXT[word["start"] : word["end"]] for word in meta["trace"]["words"] if word["prior"] < 0
    ]
    assert [concept["name"] for concept in meta["concepts"]] == ["Drowsiness"]


def test_the_rating_changes_no_label(analyze):
    low, high = analyze("rated.csv", f"rating,review\n1,{TEXT}\n10,{TEXT}\n")
    assert low["clauses"] == high["clauses"]


def test_the_text_column_can_be_chosen(analyze):
    (coding,) = analyze("two.csv", f"review,reply\nThank you for writing in.,{TEXT}", "--text=reply")
    assert coding["text"] == TEXT


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ('{"text": "Fine."}', ["--scorer=oracle"], "no scorer called “oracle”"),
        ('{"text": " "}', [], "holds no review text"),
        (
            '{"text": "Fine."}\n{"text": "Fine.", "clauses": [{"start": 0, "end": 9}]}',
            ["--keep-clauses"],
            "Line 2",
        ),
    ],
)
def test_a_refusal_comes_before_any_output(analyze, capsys, content, options, message):
    with pytest.raises(Refusal, match=message):
        analyze("bad.jsonl", content, *options)
    assert capsys.readouterr().out == ""


def test_a_review_that_cannot_be_parsed_is_a_failure_and_not_neutral(analyze, monkeypatch):
    monkeypatch.setattr(analysis, "prepare", lambda *_: [Failed("ValueError: no parse")])
    (coding,) = analyze("one.csv", f"review\n{TEXT}")
    assert labels(coding) == [(0, 30, None, None)]
    assert coding["clauses"][0]["meta"] == {"error": "ValueError: no parse"}
    assert "Clauses that failed: 1" in analyze.messages


def test_a_clause_that_cannot_be_scored_keeps_its_aspect(analyze, monkeypatch):
    monkeypatch.setattr(type(get_scorer()), "score", lambda *_, **__: [failure(ValueError("no score"))])
    (coding,) = analyze("one.csv", "review\nIt works.")
    assert labels(coding) == [(0, 9, "effectiveness", None)]
    assert coding["clauses"][0]["meta"] == {"error": "ValueError: no score"}


def test_several_processes_give_the_same_codings_and_do_not_read_far_ahead():
    def endless(numbers):
        return (Record(f"Day {number} was fine but I felt sick.") for number in numbers)

    numbers = count()
    together = list(islice(Analysis().run(endless(numbers), processes=2), 3 * BATCH))
    assert together == list(islice(Analysis().run(endless(count())), 3 * BATCH))
    assert next(numbers) <= 8 * BATCH


def test_the_command_needs_no_database_and_leaves_no_process_behind(tmp_path):
    (tmp_path / "many.csv").write_text("review\n" + f"{TEXT}\n" * 20_000)
    with new_site(tmp_path / "home") as site:
        command = [*site.program, "analyze", tmp_path / "many.csv"]
        with subprocess.Popen(command, env=site.environment, stdout=subprocess.PIPE) as process:
            first = json.loads(process.stdout.readline())
            helpers = psutil.Process(process.pid).children()
            process.kill()

    def ended(helper):
        return not helper.is_running() or helper.status() == psutil.STATUS_ZOMBIE

    assert first["text"] == TEXT
    assert not (tmp_path / "home" / "db.sqlite3").exists()
    wait_until(lambda: all(map(ended, helpers)), seconds=20)
