"""Why the scorer went wrong: Na & Kyaing's seven causes, and a first guess from the trace."""

from typing import Any

from scoring.language.tree import Tree
from scoring.models.disagreements import Cause

MEANINGS = {
    Cause.INFERENCE: "The opinion is implied, or the clause tells what might be and not what is.",
    Cause.SYSTEM: "The parse is wrong, or a rule misfired or is missing, as when “not” reaches too far.",
    Cause.LEXICON: "A word or an idiom is missing from the word lists, or has the wrong prior.",
    Cause.CONTEXT: "It depends on the drug, the condition or the clauses around it.",
    Cause.USER_TEXT: "A slip of spelling or grammar misled the scorer.",
    Cause.CONCEPT_TAGGING: "A medical term was missed, or an ordinary word was taken for one.",
    Cause.OTHER: "It needs common sense, such as what a good reading is, or people would disagree too.",
}
# Their Figure 4: the numbers of clauses, of 829.
IN_THE_PAPER = dict(zip(Cause, (168, 161, 108, 100, 37, 20, 235), strict=True))

UNREAL = frozenset(
    {"if", "unless", "would", "might", "may", "should", "hope", "hopefully", "wish", "suppose"}
)
# Wanted with one drug and dreaded with another.
TWO_EDGED = frozenset(
    {"weight", "appetite", "pound", "lb", "sleep", "sleepy", "drowsy", "pressure", "period"}
)


def suggest(tree: Tree, start: int, end: int, expected: str, trace: dict[str, Any] | None, rule: str) -> str:
    """The first sign that fits, the most telling first. Empty if the trace gives none."""
    if trace is None:
        return Cause.SYSTEM
    extent, words, decided = tree.within(start, end), trace["words"], trace["decided_by"]
    lemmas = {tree.lemmas[index] for index in extent}
    decisive = None if decided["word"] is None else words[decided["word"]]
    if lemmas & UNREAL:
        return Cause.INFERENCE
    if expected != "neutral" and lemmas & TWO_EDGED:
        return Cause.CONTEXT
    if rule:
        return Cause.SYSTEM
    if decisive and expected == "neutral" and "disorder" in decisive["classes"]:
        return Cause.CONTEXT  # the illness that is treated is no complaint
    if decisive and decisive["source"] == "concept":
        return Cause.CONCEPT_TAGGING
    sign = {"positive": 1, "negative": -1}.get(expected, 0)
    if any(word["prior"] * sign > 0 for word in words):
        return Cause.SYSTEM  # the right word was known, and lost on the way up
    if decisive:
        return Cause.LEXICON
    if any(index in extent and tree.tags[index] != "NNP" for index in tree.unknown):
        return Cause.USER_TEXT
    return Cause.OTHER if any(word["tag"] == "CD" for word in words) else ""
