import gzip

import pytest

from annotation.errors import Refusal
from scoring.rules.edits import Disorder, NeutralBand, Pattern, Switch, Term, Treats, WordList
from scoring.rules.recipe_files import from_file
from scoring.rules.recipes import Recipe
from scoring.rules.word_lists import read_word_list


def edited(*edits, base="rules"):
    return Recipe(base).adding(edits).scorer()


@pytest.mark.parametrize(
    ("edit", "text", "before", "after"),
    [
        (Term("beige", -1), "It is not beige", "negative", "positive"),
        (Term("like", 0), "I like it", "positive", "neutral"),  # over the shipped "like/v"
        (Term("zap", classes=("decrease",)), "It zaps the pain", "negative", "positive"),
        (Term("Doesn't cut the mustard", 1), "It doesn't cut the mustard", "negative", "positive"),
        (Term("sofa-bound", -1), "I am sofa-bound", "neutral", "negative"),
        (Disorder("fizz"), "It reduced the fizz", "neutral", "positive"),
        (Pattern("told ... @disorder", "neutral"), "The nurse told a dizzy man", "negative", "neutral"),
        (Switch("question", False), "Is it awful?", "neutral", "negative"),
        (NeutralBand(0.5), "It is fine", "positive", "neutral"),
        (WordList("ours", {"beige/a": -1}), "It is very beige", "neutral", "negative"),
        (WordList("ours", {"beige": -1}, "general"), "It is a masterpiece", "positive", "neutral"),
        (WordList("ours", {"great": -1}, "first"), "It is great", "positive", "negative"),
    ],
)
def test_each_kind_of_edit_changes_the_score(score, edit, text, before, after):
    assert score(text, edited(edit)).polarity == after
    assert score(text).polarity == before  # and the shipped rules, whose caches it shares, are as they were


def test_a_new_prior_keeps_the_words_classes(score):
    assert score("It reduced the rash", edited(Term("rash", -0.4))).polarity == "positive"


def test_the_more_particular_edit_wins_in_either_order(score):
    edits = [Term("beige", -1, when=("acne",)), Term("beige", 0.5), Term("beige|taupe", 1)]
    for scorer in (edited(*edits), edited(*reversed(edits))):
        assert [score("It is beige", scorer, condition=name).value for name in ("Mild Acne", "")] == [-1, 0.5]


@pytest.mark.parametrize(
    "edit", [Term("beige", -1, when=("other",)), Pattern("beige", "negative", when=("other",))]
)
def test_a_name_fits_the_beginning_of_a_word_only(score, edit):
    conditions = ["Acne/Others", "Chemotherapy"]
    found = [score("It is beige", edited(edit), condition=name).polarity for name in conditions]
    assert found == ["negative", "neutral"]


def test_a_trace_gives_an_edits_note(score):
    trace = score("It is beige", edited(Term("beige", -1, note="Seen twice")), explain=True).trace
    assert trace["words"][-1]["source"] == "your edit: Seen twice"
    trace = score("It is beige", edited(Pattern("be beige", "negative", note="Ours")), explain=True).trace
    assert (trace["decided_by"]["rule"], trace["steps"][-1]["note"]) == ("word_patterns", "“be beige”: Ours")


def test_a_treated_illness_is_no_side_effect(tree_of):
    tagger, tree = edited(Treats("hiccup", when=("calmora",))).tagger, tree_of("My hiccups are better now")
    aspects = [tagger.aspects(tree, [(0, 25)], drug)[0] for drug in ("Calmora", "Somnex")]
    assert aspects == ["effectiveness", "side_effects"]


@pytest.mark.parametrize(
    "term",
    [
        "",
        "|",
        "_ _",
        "a? @disorder",
        "a|b " * 9,
        "word " * 17,
        "x" * 201,
        "a, b",
        "@nothing a",
        "a/v b",
        "a\0",
    ],
)
def test_a_term_that_is_empty_unbounded_or_ambiguous_is_refused(term):
    with pytest.raises(Refusal):
        Term(term, 1)


def test_a_term_is_never_a_regular_expression(score):
    assert score("It is beige", edited(Pattern("(.*)+", "negative"), Term("b.ige", -1))).polarity == "neutral"


@pytest.mark.parametrize(
    "edit",
    [
        '{"kind": "term", "term": "a", "prior": 2}',
        '{"kind": "term", "term": "a"}',
        '{"kind": "code", "term": "a"}',
        '{"kind": "switch", "rule": "nothing", "on": true}',
        '{"kind": "list", "name": "a", "priors": {"a|b c|d": 1}}',
        "[" * 10_000,
    ],
    ids=range(6),
)
def test_a_file_gets_the_same_checks(edit):
    with pytest.raises(Refusal):
        from_file(b'{"format": "drugreviews rule set 1", "base": "rules", "edits": [%b]}' % edit.encode())


def test_mpqa_is_read():
    listed = read_word_list(
        b"type=weaksubj len=1 word1=drab pos1=adj stemmed1=n priorpolarity=negative\r\n"
        b"type=strongsubj len=1 word1=zest pos1=anypos stemmed1=y m priorpolarity=positive\r\n"
    )
    assert (listed.kind, listed.priors) == ("MPQA", {"drab/a": -0.5, "zest": 1})


def test_sentiwordnet_favours_a_words_first_meaning():
    text = (
        b"# POS\tID\na\t01\t0\t0.75\tdrab#1 dull_as_rain#1\tone\na\t02\t0.75\t0\tdrab#2\ttwo\n\t\t\t\t#\t\n"
    )
    assert read_word_list(gzip.compress(text)).priors == {"drab/a": -0.25}


@pytest.mark.parametrize(
    "data",
    [
        "word,value\nblasé,-0.5\nfull of beans,1\n".encode("utf-8-sig"),
        "Blasé;-0,5\r\nfull of beans;1\r\n".encode("cp1252"),
        ",-0.5,blasé\n,1,full of beans\n".encode(),
        "# ours\nblasé\t-2\n\nfull of beans\t4".encode("utf-16"),
        "Our words, May\n\nword;value\nblasé;-0,5\nfull of beans;1\nTotal;0,5\n".encode(),
        "Our words\n2024\nword,value\nblasé,-0.5\nfull of beans,1\nTotal:,2\n".encode(),
        "blasé −0.5\rfull of beans positive\r".encode(),
    ],
)
def test_two_columns_are_read_however_they_were_saved(data):
    assert read_word_list(data).priors == {"blasé": -0.5, "full of beans": 1}


def test_total_may_be_a_word_and_what_is_left_out_is_said():
    assert read_word_list(b"drab,-1\nzest,1\ntotal,0.5\n").priors["total"] == 0.5
    title, total = read_word_list(b"Ours\nword,value\ndrab,-1\nzest,1\ntotal,0\n").remarks
    assert ("above line 3" in title, "Line 5" in total) == (True, True)


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (b"", "no words"),
        (b"a,1\nb,lots\n", "Line 2"),
        (b"a,1\nb,9\n", "above zero"),
        (b"\x1f\x8bx", "damaged"),
    ],
)
def test_a_bad_list_is_refused_with_the_cause(data, reason):
    with pytest.raises(Refusal, match=reason):
        read_word_list(data)
