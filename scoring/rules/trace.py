"""How a clause got its score, as plain JSON data."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from scoring.language.tree import ROOT
from scoring.rules.clause import Clause
from scoring.rules.phrase import PLAIN, sign


class Step(NamedTuple):
    rule: str
    node: int  # ROOT for the whole clause
    child: int | None
    inputs: tuple[float, ...]  # the node's value, then the child's
    result: float

    @classmethod
    def at_word(cls, rule: str, clause: Clause, word: int) -> "Step":
        return cls(rule, word, None, (clause.entries[word].phrase.value,), clause.phrases[word].value)


def explanation(clause: Clause, steps: Sequence[Step]) -> dict[str, Any]:
    rule, word = _decider(clause, steps)
    return {
        "words": [
            {
                "start": clause.tree.starts[place],
                "end": clause.tree.ends[place],
                "head": _index(clause.heads[index]),
                "relation": clause.relations[index],
                "tag": clause.tags[index],
                "prior": entry.phrase.value,
                "source": entry.source,
                "term": entry.term,
                "classes": sorted(entry.classes),
                "value": clause.phrases[index].value,
            }
            for index, (place, entry) in enumerate(zip(clause.extent, clause.entries, strict=True))
        ],
        "steps": [
            step._asdict() | {"node": _index(step.node), "inputs": list(step.inputs)} for step in steps
        ],
        "decided_by": {"rule": rule, "word": word},
    }


def _decider(clause: Clause, steps: Sequence[Step]) -> tuple[str | None, int | None]:
    """Follow the final sign down the tree, to the rule that made it or the word that brought it."""
    node = ROOT
    for step in reversed(steps):
        if node == ROOT and step.node != ROOT:
            node = _first_root(clause)
        if step.node != node:
            continue
        own, *other = step.inputs
        if step.child is not None and sign(other[0]) == sign(step.result) != 0:
            if sign(own) != sign(step.result) or abs(other[0]) > abs(own):
                node = step.child
        elif sign(own) != sign(step.result) or (step.result == 0 and any(other)):
            return step.rule, _index(node)
    if node == ROOT:
        node = _first_root(clause)
    return None, node if node != ROOT and clause.entries[node].phrase.value else None


def _first_root(clause: Clause) -> int:
    """The word whose phrase the whole clause starts from."""
    return next((word for word in clause.children(ROOT) if clause.phrases[word] is not PLAIN), ROOT)


def _index(word: int) -> int | None:
    return None if word == ROOT else word
