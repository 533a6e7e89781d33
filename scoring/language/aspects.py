"""The aspect of each clause, by the votes of the rules in `data/aspects.txt` and of its neighbours."""

from collections.abc import Sequence
from typing import NamedTuple

from annotation.clauses import Span
from scoring.language import datafiles
from scoring.language.cues import Cues
from scoring.language.review import Section
from scoring.language.tree import Tree


class Rule(NamedTuple):
    aspect: str
    votes: int
    needs: frozenset[str]
    forbids: frozenset[str]


def _rule(aspect: str, line: str) -> Rule:
    votes, _, terms = line.partition(":")
    cues = datafiles.items(terms)
    forbids = frozenset(cue.removeprefix("not ") for cue in cues if cue.startswith("not "))
    return Rule(aspect, int(votes), frozenset(cue for cue in cues if not cue.startswith("not ")), forbids)


RULES = [_rule(*entry) for entry in datafiles.entries("aspects.txt")]
ASPECTS = list(dict.fromkeys(rule.aspect for rule in RULES))
P = dict(prev=0.6, same=1.2, nxt=0.25, main=0.5, weak=0.5, first=0, last=0.5, topic=0)


def vote(cues: set[str]) -> dict[str, float]:
    votes = dict.fromkeys(ASPECTS, 0.0)
    for rule in RULES:
        if rule.needs <= cues and rule.forbids.isdisjoint(cues):
            votes[rule.aspect] += rule.votes
    return votes


def explain(tree, spans, drug="", condition="", sections=()):
    reader = Cues(tree, drug, condition)
    clauses = [reader.of(tree.within(*span)) for span in spans]
    opening = True
    first = next(
        (
            n
            for n, (c, _) in enumerate(clauses)
            if c & {"drug", "taking", "prescribed", "working", "side effect"}
        ),
        0,
    )
    own = []
    for n, (cues, main) in enumerate(clauses):
        if n < first:
            cues.add("history")
            main.add("history")
        if opening:
            cues.add("opening")
            main.add("opening")
        votes, m = vote(cues), vote(main)
        votes = {a: votes[a] * (1 - P["main"]) + m[a] * P["main"] for a in ASPECTS}
        own.append(votes)
        if max(votes, key=votes.get) in ("effectiveness", "side_effects"):
            opening = False
    out = []
    tops = [max(v, key=v.get) for v in own]
    for n, votes in enumerate(own):
        total = dict(votes)
        if n:
            same = tree.text[spans[n - 1][1] - 1] not in ".!?"
            a = out[-1][0]
            total[a] += (P["same"] if same else P["prev"]) * (P["weak"] if a in ("dosage", "overall") else 1)
        else:
            total["dosage"] += P["first"]
        if n + 1 < len(own):
            a = tops[n + 1]
            total[a] += P["nxt"] * (P["weak"] if a in ("dosage", "overall") else 1)
        if n and n + 1 == len(own):
            total["overall"] += P["last"]
        for a in ("effectiveness", "side_effects"):
            total[a] += P["topic"] * (tops.count(a) - (tops[n] == a)) / len(tops)
        out.append((max(total, key=total.get), clauses[n][0], total))
    return out


def tag_aspects(
    tree: Tree, spans: Sequence[Span], drug: str = "", condition: str = "", sections: Sequence[Section] = ()
) -> list[str]:
    """One aspect for each span of a review, however it was cut."""
    return [x[0] for x in explain(tree, spans, drug, condition, sections)]
