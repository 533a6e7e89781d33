"""Where clauses begin inside a sentence."""

from collections.abc import Iterator

from scoring.language import datafiles
from scoring.language.stanford import SUBJECTS
from scoring.language.tree import Tree

WORDS = datafiles.classes("grammar.txt")
PAUSES = frozenset({",", ";", ":", "-", "--", "–", "—"})
FINITE = frozenset({"VBD", "VBP", "VBZ", "MD"})


def clause_starts(tree: Tree, sentence: range) -> Iterator[int]:
    words = tree.words
    complete = dependent = False
    joint = None
    for i in sentence:
        word = words[i]
        if word in WORDS["contrast"] and complete:
            yield i
            complete, joint = False, None
        elif word in WORDS["conjunction"]:
            joint, dependent = i, False
        elif word in PAUSES:
            joint, dependent = i + 1, False
        elif word in WORDS["subordinator"]:
            dependent = True
        elif tree.relations[i] in SUBJECTS and not dependent and complete and joint is not None:
            yield joint
            complete, joint = False, None
        elif tree.tags[i] in FINITE:
            complete |= not dependent
            joint = None


def split_hints(tree: Tree, sentence: range) -> Iterator[tuple[int, int]]:
    for i in sentence[1:]:
        if tree.words[i] in WORDS["conjunction"] | WORDS["contrast"]:
            yield 0, i
        elif tree.words[i - 1] in PAUSES:
            yield 1, i
