"""How a clause got its score, as plain JSON data."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from scoring.language.tree import ROOT
from scoring.rules.phrase import PLAIN, sign
from scoring.rules.reading import Reading


class Step(NamedTuple):
    rule: str
    node: int  # ROOT for the whole clause
    child: int | None
    inputs: tuple[float, ...]  # the node's value, then the child's
    result: float
    note: str = ""  # which of the users' patterns it was

    @classmethod
    def at_word(cls, rule: str, reading: Reading, word: int) -> "Step":
        return cls(rule, word, None, (reading.entries[word].phrase.value,), reading.phrases[word].value)


def explanation(reading: Reading, clause: range, steps: Sequence[Step]) -> dict[str, Any]:
    def index(word: int | None) -> int | None:
        return None if word is None or word == ROOT else word - clause.start

    deciding_rule, deciding_word = _decider(reading, clause, steps)
    return {
        "words": [
            {
                "start": reading.tree.starts[reading.offset + word],
                "end": reading.tree.ends[reading.offset + word],
                "head": index(reading.heads[word]),
                "relation": reading.relations[word],
                "lemma": reading.lemmas[word],
                "tag": reading.tags[word],
                "prior": entry.phrase.value,
                "source": entry.source,
                "term": entry.term,
                "classes": sorted(entry.classes),
                "value": reading.phrases[word].value,
            }
            for word, entry in enumerate(reading.entries[clause.start : clause.stop], clause.start)
        ],
        "steps": [
            {
                "rule": rule,
                "node": index(node),
                "child": index(child),
                "inputs": list(inputs),
                "result": result,
            }
            | ({"note": note} if note else {})
            for rule, node, child, inputs, result, note in steps
        ],
        "decided_by": {"rule": deciding_rule, "word": index(deciding_word)},
    }


def _decider(reading: Reading, clause: range, steps: Sequence[Step]) -> tuple[str | None, int | None]:
    """Follow the final sign down the tree, to the rule that made it or the word that brought it."""
    roots = (word for word in clause if reading.heads[word] == ROOT and reading.phrases[word] is not PLAIN)
    first_root = next(roots, None)  # the whole clause starts from its phrase
    node: int | None = ROOT
    for step in reversed(steps):
        if step.note:
            return step.rule, None
        if node == ROOT and step.node != ROOT:
            node = first_root
        if step.node != node:
            continue
        own, other = step.inputs[0], step.inputs[-1]
        if step.child is not None and sign(other) == sign(step.result) != 0:
            if sign(own) != sign(other) or abs(other) > abs(own):
                node = step.child
        elif sign(own) != sign(step.result) or (other and not step.result):
            return step.rule, node
    if node == ROOT:
        node = first_root
    return None, node if node is not None and reading.entries[node].phrase.value else None
