"""The stored tree, and its collapsed Stanford dependencies."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scoring.language import parser
from scoring.language.tree import ROOT, Tree

PIECES = [
    "It",
    "ISN'T",
    "its",
    "good",
    "for",
    "pain",
    "because of",
    "and",
    "no",
    "İ",
    "💊",
    "é",
    ".",
    ",",
    "\r\n",
    "  ",
]


def links(tree):
    return {
        (relation, tree.words[head], word)
        for word, head, relation in zip(tree.words, tree.heads, tree.relations, strict=True)
    }


@pytest.mark.parametrize(
    ("text", "link"),
    [
        ("It is a drug for pain.", ("prep_for", "drug", "pain")),
        ("I stopped because of headaches.", ("prep_because_of", "stopped", "headaches")),
        ("I stopped due to headaches.", ("prep_due_to", "stopped", "headaches")),
        ("It is cheap but weak.", ("conj_but", "cheap", "weak")),
        ("I had stomach pain.", ("nn", "pain", "stomach")),
        ("It gave me hives.", ("iobj", "gave", "me")),
        ("The drug is good.", ("nsubj", "good", "drug")),
        ("I had no pain.", ("neg", "pain", "no")),
        ("It made me dizzy.", ("xcomp", "made", "dizzy")),
        ("It didnt work.", ("neg", "work", "not")),
        ("THE DRUG IS GOOD", ("cop", "good", "is")),
    ],
)
def test_dependencies_are_the_papers(tree_of, text, link):
    assert link in links(tree_of(text))


def test_conjuncts_share_their_subject(tree_of):
    tree = tree_of("The rash itched and spread.")
    assert tree.words[tree.subjects[tree.words.index("spread")]] == "rash"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("it helped.then stopped", "it helped . then stopped"),
        ("lost 20lbs- great", "lost 20 lbs - great"),
        ("light-headed", "light - headed"),
        ("its fine and does its job", "it 's fine and does its job"),
    ],
)
def test_words_typed_together_are_parted(tree_of, text, words):
    assert " ".join(tree_of(text).words) == words


@given(st.lists(st.sampled_from(PIECES), max_size=15).map(" ".join))
def test_a_tree_covers_its_text_and_survives_storage(tree_of, text):
    tree = tree_of(text)
    assert "".join(text[start:end] for start, end in zip(tree.starts, tree.ends, strict=True)) == "".join(
        text.split()
    )
    assert all(
        depth == (0 if head == ROOT else tree.depths[head] + 1)
        for head, depth in zip(tree.heads, tree.depths, strict=True)
    )
    assert Tree.from_bytes(tree.to_bytes(), text) == tree


def test_the_stored_tree_does_not_repeat_the_text(tree_of):
    assert b"marmalade" not in tree_of("It tastes of marmalade.").to_bytes()


def test_words_in_no_dictionary_are_marked(tree_of):
    tree = tree_of("The tablets gave me nausia.")
    assert [tree.words[word] for word in tree.unknown] == ["nausia"]


def test_the_parser_reads_the_same_offsets():
    text = "IT’S AWFUL, does'nt do its job 💊"
    assert len(parser.legible(text)) == len(text)
