"""The aspect of each clause, by the votes of the rules in `data/aspects.txt` and of the clauses around it."""

import math
import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from annotation.clauses import Span
from scoring.language import datafiles
from scoring.language.cues import Cues, Reader
from scoring.language.review import Section
from scoring.language.tree import Tree

Votes = dict[str, float]

SECTION_CUES = {
    "side effects section": re.compile(r"side.?effect|adverse", re.IGNORECASE),
    "benefits section": re.compile(r"benefit|effective|efficacy", re.IGNORECASE),
}
ABOUT_A_DRUG = frozenset({"drug", "taking", "prescribed", "working", "side effect", *SECTION_CUES})
OUTCOMES = frozenset({"working", "side effect", "causing", *SECTION_CUES})
MAIN_SHARE = 0.3  # of a rule's votes need its cues to lie outside the clause's dependent parts

# A clause gets votes for the aspects of its neighbours in its section, by their distance. That decides only
# where its own cues are weak. Writers dwell on what ails them, and seldom on a dose or a verdict.
NEIGHBOURS = {-3: 0.15, -2: 0.3, -1: 0.75, 1: 0.3, 2: 0.15}
PERSISTENCE = {"side_effects": 1.5, "condition": 1.5, "dosage": 0.5, "overall": 0.5}
MID_SENTENCE = 2  # times the votes from earlier clauses, for one that continues a sentence


class Rule(NamedTuple):
    aspect: str
    votes: int
    needs: frozenset[str]
    forbids: frozenset[str]

    @classmethod
    def read(cls, aspect: str, line: str) -> "Rule":
        votes, _, terms = line.partition(":")
        cues = datafiles.items(terms)
        needs = frozenset(cue for cue in cues if not cue.startswith("not "))
        return cls(aspect, int(votes), needs, frozenset(cue[4:] for cue in cues if cue not in needs))


RULES = [Rule.read(*entry) for entry in datafiles.entries("aspects.txt")]
ASPECTS = tuple(dict.fromkeys(rule.aspect for rule in RULES))


def tag_aspects(
    tree: Tree,
    spans: Sequence[Span],
    drug: str = "",
    condition: str = "",
    sections: Sequence[Section] = (),
    *,
    more_votes: Iterable[tuple[int, str, int]] = (),
    treated: Iterable[str] = (),
) -> list[str]:
    """One aspect for each span of a review, however it was cut.

    A study's rule set may give `more_votes` (a span's place, an aspect, how many) and `treated` lemmas.
    """
    votes = aspect_votes(tree, spans, drug, condition, sections, more_votes=more_votes, treated=treated)
    return list(map(_winner, votes))


def aspect_votes(
    tree: Tree,
    spans: Sequence[Span],
    drug: str = "",
    condition: str = "",
    sections: Sequence[Section] = (),
    *,
    more_votes: Iterable[tuple[int, str, int]] = (),
    treated: Iterable[str] = (),
) -> list[Votes]:
    reader = Reader(tree, drug, condition)
    reader.treated.update(treated)
    clauses = [reader.cues(tree.within(*span)) for span in spans]
    _add_place_in_review(clauses, spans, sections)
    votes = list(map(_own_votes, clauses))
    for index, aspect, count in more_votes:
        votes[index][aspect] += count
    leanings = list(map(_leanings, votes))
    part = [sum(section["start"] <= start for section in sections) for start, _ in spans]
    for index, (start, _) in enumerate(spans):
        word = tree.within(0, start).stop
        continues = word > 0 and tree.tags[word - 1] != "."
        for step, share in NEIGHBOURS.items():
            if 0 <= index + step < len(spans) and part[index + step] == part[index]:
                share *= MID_SENTENCE if continues and step < 0 else 1
                for aspect, leaning in leanings[index + step].items():
                    votes[index][aspect] += share * leaning
    return votes


def _add_place_in_review(clauses: list[Cues], spans: Sequence[Span], sections: Sequence[Section]) -> None:
    """Reviews tend to tell the patient's history first, then what the drug did, and last a verdict."""
    for section in sections:
        named = next((cue for cue, name in SECTION_CUES.items() if name.search(section["name"])), None)
        for cues, (start, _) in zip(clauses, spans, strict=True):
            if named and section["start"] <= start < section["end"]:
                cues.add(named)
    first = next((index for index, cues in enumerate(clauses) if cues.all & ABOUT_A_DRUG), 0)
    for cues in clauses[:first]:
        cues.add("history")
    for cues in clauses[: first + 1]:
        cues.add("opening")
    outcome = next((index for index, cues in enumerate(clauses) if cues.all & OUTCOMES), 0)
    if any("working" in cues.all for cues in clauses):
        for cues in clauses[:outcome]:
            cues.add("build-up")
    if len(clauses) > 1:
        clauses[-1].add("closing")


def _own_votes(cues: Cues) -> Votes:
    every, main = _rule_votes(frozenset(cues.all)), _rule_votes(frozenset(cues.main))
    return {aspect: every[aspect] - MAIN_SHARE * (every[aspect] - main[aspect]) for aspect in ASPECTS}


@lru_cache(maxsize=1 << 13)
def _rule_votes(cues: frozenset[str]) -> Votes:
    votes = dict.fromkeys(ASPECTS, 0.0)
    for aspect, count, needs, forbids in RULES:
        if needs <= cues and forbids.isdisjoint(cues):
            votes[aspect] += count
    return votes


def _leanings(votes: Votes) -> Votes:
    """What a clause passes on to its neighbours. One that is torn between aspects passes on some of each."""
    odds = {aspect: math.exp(count) for aspect, count in votes.items()}
    total = sum(odds.values())
    return {aspect: PERSISTENCE.get(aspect, 1) * odds[aspect] / total for aspect in ASPECTS}


def _winner(votes: Votes) -> str:
    """A tie goes to the aspect that `aspects.txt` lists first."""
    return max(votes, key=votes.__getitem__)
