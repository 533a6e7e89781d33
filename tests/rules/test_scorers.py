"""The interface that all scorers share: failures, traces, versions, and rule sets as data."""

import json
import subprocess
import sys
from dataclasses import replace as with_fields

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from annotation.clauses import cut
from annotation.errors import Refusal
from scoring.rules import ruleset
from scoring.rules.catalog import RULES
from scoring.rules.engine import RuleScorer
from scoring.rules.lexicon import Group, Lexicon
from scoring.scorers import SCORERS, get_scorer

SHIPPED = ruleset.shipped("rules")
REVIEW = (
    "Took 20mg for my back pain.It didnt help, no appetite, never slept and I gained 10lbs although I hoped "
    "it would clear up 💊 but nothing bad happened, so if it wears off I might not give it a try again?\r\n"
    "Less nausia than before; I can't complain, it took the ache away and went from 9 to 2 for $4."
)


def edited(*groups):
    return RuleScorer(replace(SHIPPED, lexicons=(*SHIPPED.lexicons, Lexicon("mine", groups))))


def test_an_unknown_scorer_or_rule_is_refused():
    with pytest.raises(Refusal, match="rules, paper, vader"):
        get_scorer("magic")
    with pytest.raises(Refusal, match="magic"):
        replace(SHIPPED, rules=frozenset({"magic"}))


def test_scoring_never_loads_the_parser():
    code = "import sys, scoring.scorers as s; s.get_scorer(); assert not {'spacy', 'django'} & {*sys.modules}"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


@pytest.mark.parametrize("name", SCORERS)
@given(starts=st.sets(st.integers(0, len(REVIEW)), max_size=12))
def test_however_a_review_is_cut_each_clause_has_a_score_and_a_sound_trace(tree_of, name, starts):
    scorer, tree, spans = get_scorer(name), tree_of(REVIEW), cut(REVIEW, starts)
    explained = scorer.score(tree, spans, explain=True)
    assert [replace(score, trace=None) for score in explained] == scorer.score(tree, spans)
    for (start, end), score in zip(spans, explained, strict=True):
        assert score.error is None and -1 <= score.value <= 1
        assert json.loads(json.dumps(score.trace)) == score.trace
        words = score.trace["words"]
        assert all(start <= word["start"] < end for word in words)
        for word in words:  # every word leads up to a root of its own clause
            for _ in words:
                word = word if word["head"] is None else words[word["head"]]
            assert word["head"] is None
        for step in score.trace["steps"]:
            assert step["rule"] in RULES
            assert {step["node"], step["child"]} <= {None, *range(len(words))}


@given(starts=st.sets(st.integers(0, len(REVIEW)), max_size=12))
def test_clauses_read_together_score_as_they_do_alone(tree_of, starts):
    tree, spans, scorer = tree_of(REVIEW), cut(REVIEW, starts), get_scorer()
    for span, together in zip(spans, scorer.score(tree, spans, explain=True), strict=True):
        if together.trace["decided_by"]["rule"] != "carrying_on":
            assert scorer.score(tree, [span], explain=True) == [together]


def test_spans_may_overlap_or_be_missing(tree_of):
    tree = tree_of("It works. It hurts.")
    scores = get_scorer().score(tree, [(10, 19), (0, 9), (0, 9), (1, 2)])
    assert [score.polarity for score in scores] == ["negative", "positive", "positive", "neutral"]
    assert get_scorer().score(tree, []) == []


def test_a_gap_costs_the_clauses_before_it_no_context(tree_of):
    tree, spans = tree_of("It hurts and it is Tuesday. Well. Oh."), [(0, 8), (9, 27)]
    scores = get_scorer().score(tree, spans)
    assert scores[1].polarity == "negative"
    assert get_scorer().score(tree, [*spans, (34, 37)])[:2] == scores


def test_a_reading_that_did_not_move_is_no_praise(score):
    assert score("My cholesterol went from 240 to 190").polarity == "positive"
    assert score("My cholesterol went from 240 to 240").polarity != "positive"


@pytest.mark.parametrize("name", sorted(SHIPPED.rules))
def test_the_rest_work_with_any_rule_switched_off(tree_of, name):
    scorer = RuleScorer(replace(SHIPPED, rules=SHIPPED.rules - {name}, general={}))
    (score,) = scorer.score(tree_of(REVIEW), [(0, len(REVIEW))], explain=True)
    assert name not in {step["rule"] for step in score.trace["steps"]}


def test_a_failure_is_not_neutral_and_spares_the_other_clauses(tree_of, monkeypatch):
    monkeypatch.setitem(RULES, "question", with_fields(RULES["question"], apply=lambda clause: 1 / 0))
    scores = RuleScorer(SHIPPED).score(tree_of("It works. Why? It hurts."), [(0, 9), (10, 14), (15, 24)])
    assert [score.polarity for score in scores] == ["positive", None, "negative"]
    assert (scores[1].value, scores[1].error) == (None, "ZeroDivisionError: division by zero")


@pytest.mark.parametrize("name", SCORERS)
def test_20000_characters_without_punctuation_are_scored(score, name):
    text = ("it did not help and i think that the pain came back because " * 400)[:20_000]
    assert score(text, get_scorer(name), explain=True).error is None


def test_a_tree_deeper_than_the_stack_is_scored(tree_of):
    tree = tree_of("pain " * 3000)
    places = range(3000)
    chain = replace(tree, heads=tuple(n - 1 for n in places), depths=tuple(places), relations=("dep",) * 3000)
    assert get_scorer().score(chain, [(0, len(tree.text))], explain=True)[0].polarity == "negative"


def test_the_trace_gives_priors_their_sources_and_each_nodes_value(score):
    text = "The gorgeous cream reduced my dizzyness and scleroderma"
    trace = score(text, explain=True).trace
    words = {text[word["start"] : word["end"]]: word for word in trace["words"]}
    assert {name: words[name]["source"] for name in ("The", "gorgeous", "dizzyness", "scleroderma")} == {
        "The": "",
        "gorgeous": "vader",
        "dizzyness": "disorders",
        "scleroderma": "concept",
    }
    assert (words["dizzyness"]["term"], words["dizzyness"]["prior"]) == ("dizziness", -1)
    assert (words["reduced"]["head"], words["reduced"]["prior"], words["reduced"]["value"]) == (None, 0, 1)


@pytest.mark.parametrize(
    ("text", "rule", "word"),
    [
        ("I had a terrible week.", None, "terrible"),
        ("It did not help.", "negated_facts", "help"),
        ("I think the swelling stopped.", "up_and_down", "stopped"),
        ("Is it awful?", "question", None),
        ("It is Tuesday.", None, None),
    ],
)
def test_the_trace_names_what_decided(score, text, rule, word):
    trace = score(text, explain=True).trace
    spellings = dict(enumerate(text[each["start"] : each["end"]] for each in trace["words"]))
    assert (trace["decided_by"]["rule"], spellings.get(trace["decided_by"]["word"])) == (rule, word)


def test_an_added_lexicon_overrides_priors_and_changes_the_version(score):
    mine = edited(Group("sleepy", 1), Group("over the _? moon", 1), Group("purple", -1, when=("Acne",)))
    assert [score(text, mine).polarity for text in ("I am sleepy", "I am over the blue moon")] == [
        "positive"
    ] * 2
    assert score("It is purple", mine).polarity == "neutral"
    assert score("It is purple", mine, condition="Severe acne").polarity == "negative"
    assert mine.lexicon == f"{get_scorer().lexicon} + mine"
    assert mine.version != get_scorer().version == RuleScorer(SHIPPED).version


def test_an_edit_of_a_word_overrides_its_shipped_parts_of_speech(score):
    assert score("It helps", edited(Group("help", -1, replaces=True))).polarity == "negative"


def test_the_version_is_the_same_in_every_process():
    code = "from scoring.scorers import get_scorer; print(get_scorer().version)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == get_scorer().version


def test_the_neutral_band_is_part_of_the_rule_set(score):
    assert score("It is good").polarity == "positive"
    assert score("It is good", RuleScorer(replace(SHIPPED, neutral_band=0.5))).polarity == "neutral"


def test_every_rule_is_described_and_shipped():
    assert all(rule.title and rule.description for rule in RULES.values())
    assert SHIPPED.rules | ruleset.shipped("paper").rules == RULES.keys() - {"word_patterns"}
