"""Lays a score's trace out for a page: the dependency tree, and the rules in the order that they fired."""

from dataclasses import dataclass
from typing import Any

from annotation.presets import POLARITY
from annotation.scheme import Label, Scheme
from scoring.rules.catalog import RULES
from scoring.rules.lexicon import EDITS
from scoring.rules.reading import MERGED

LETTER, PADDING, GAP, NARROWEST = 8, 16, 10, 56
BOX_HEIGHT, RELATION_HEIGHT, LEVEL_HEIGHT, TOP = 44, 16, 88, 6
FAILED = Label("", "Failed", colour="orange", symbol="!")


@dataclass
class Node:
    text: str
    relation: str
    prior: float
    source: str
    value: float
    decisive: bool
    term: str  # what an edit of it would name
    lemma: str
    classes: str
    x: int = 0  # of its middle
    y: int = TOP
    head: "Node | None" = None

    @property
    def width(self) -> int:
        return (
            max(LETTER * len(self.text), 6 * len(self.relation), 7 * len(self.figures), NARROWEST - PADDING)
            + PADDING
        )

    @property
    def figures(self) -> str:
        return (
            signed(self.value) if self.value == self.prior else f"{signed(self.prior)} → {signed(self.value)}"
        )

    @property
    def colour(self) -> str:
        return "green" if self.value > 0 else "red" if self.value < 0 else "grey"

    @property
    def edge(self) -> str:
        """An SVG path from its head down to it."""
        assert self.head
        top, bottom = self.head.y + BOX_HEIGHT, self.y - RELATION_HEIGHT
        return f"M{self.head.x} {top}Q{self.x} {top + 8} {self.x} {bottom}"

    @property
    def left(self) -> int:
        return self.x - self.width // 2


def signed(number: float) -> str:
    return f"{round(number, 2):+g}".replace("-", "−") if number else "0"


def drawing(text: str, trace: dict[str, Any]) -> dict[str, Any]:
    """What the template `scorer/trace.html` takes."""
    words, decided_by = trace["words"], trace["decided_by"]
    nodes = [
        Node(
            text[word["start"] : word["end"]],
            word["relation"],
            word["prior"],
            word["source"],
            word["value"],
            decisive=index == decided_by["word"],
            term=_term(text, words, word),
            lemma=word.get("lemma", ""),
            classes=", ".join(word["classes"]).replace("_", " "),
        )
        for index, word in enumerate(words)
    ]
    for node, word in zip(nodes, words, strict=True):
        node.head = None if word["head"] is None else nodes[word["head"]]
    heads = {word["head"] for word in words}
    shown = [node for index, node in enumerate(nodes) if node.relation != "punct" or index in heads]

    width = GAP
    for node in shown:
        node.x = width + node.width // 2
        width += node.width + GAP
        ancestor = node
        while ancestor.head:
            node.y += LEVEL_HEIGHT
            ancestor = ancestor.head

    steps = [
        {
            "name": step["rule"],
            "rule": RULES.get(step["rule"]),
            "words": [nodes[index].text for index in (step["node"], step["child"]) if index is not None],
            "note": step.get("note", ""),
            "inputs": ", ".join(map(signed, step["inputs"])),
            "result": signed(step["result"]),
        }
        for step in trace["steps"]
    ]
    return {
        "words": nodes,
        "nodes": shown,
        "width": width,
        "height": max((node.y for node in shown), default=0) + BOX_HEIGHT + TOP,
        "priors": [
            (node, signed(node.prior)) for node in shown if node.prior or node.source.startswith(EDITS)
        ],
        "steps": steps,
    }


def _term(text: str, words: list[dict[str, Any]], word: dict[str, Any]) -> str:
    """The entry that gave a word its prior, or else its dictionary form."""
    if word["relation"] == MERGED:
        word = words[word["head"]]
    plain = word.get("lemma") or text[word["start"] : word["end"]].lower()
    return plain if word["source"] == "concept" else word["term"] or plain


def decided_by(text: str, trace: dict[str, Any] | None) -> str:
    """The word and rule that settled the score, in a few words."""
    if trace is None:
        return ""
    index, rule = trace["decided_by"]["word"], RULES.get(trace["decided_by"]["rule"])
    parts = [rule.title] if rule else []
    if index is not None:
        parts.insert(0, f"“{text[trace['words'][index]['start'] : trace['words'][index]['end']]}”")
    return " · ".join(parts) or "No sentiment found"


def polarity_label(scheme: Scheme, value: str | None) -> Label:
    """As the study names it, or else as the scorer does."""
    question = scheme.answered_by("polarity") or POLARITY
    return next((label for label in question.labels + POLARITY.labels if label.value == value), FAILED)
