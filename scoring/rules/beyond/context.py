"""Clauses that cannot be judged by their own words as they stand."""

from bisect import bisect_left

from scoring.rules.clause import Clause
from scoring.rules.phrase import HINT, sign
from scoring.rules.rule import clause_rule, scan_rule

OPPOSING = frozenset({"but", "yet", "however"})


@scan_rule("Misspellings")
def misspellings(clause: Clause) -> list[int]:
    """A word in no dictionary is read as the lexicon word that it nearly is: “nausia”."""
    unknown, extent, vocabulary = clause.tree.unknown, clause.extent, clause.vocabulary
    found = []
    for place in unknown[bisect_left(unknown, extent.start) : bisect_left(unknown, extent.stop)]:
        word = place - extent.start
        if not clause.entries[word].term and (meant := vocabulary.speller.correct(clause.words[word])):
            clause.define(word, vocabulary.words[meant, meant, clause.tags[word]])
            found.append(word)
    return found


@clause_rule("Bodily report", "body")
def bodily_report(clause: Clause) -> float | None:
    """People mention a part of the body when something is wrong with it: “my tongue turned white”."""
    return None if clause.whole.value else -HINT


@clause_rule("Carrying on", "connective")
def carrying_on(clause: Clause) -> float | None:
    """A clause with no opinion continues the one before it after “and”, and opposes it after “but”."""
    before = clause.previous
    if (
        clause.whole.value
        or "connective" not in clause.entries[0].classes
        or not before
        or not before.whole.firm
    ):
        return None
    return HINT * sign(before.whole.value) * (-1 if clause.words[0] in OPPOSING else 1)
