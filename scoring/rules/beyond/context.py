"""Clauses that cannot be judged by their own words as they stand."""

from bisect import bisect_left

from scoring.rules.clause import Clause
from scoring.rules.phrase import HINT, sign
from scoring.rules.rule import clause_rule, scan_rule

BODY = frozenset({"body"})
CONNECTIVES = {"and": 1, "&": 1, "plus": 1, "but": -1, "yet": -1, "however": -1}


@scan_rule("Misspellings")
def misspellings(clause: Clause) -> list[int]:
    """A word in no dictionary is read as the lexicon word that it nearly is: “nausia”."""
    unknown, extent, vocabulary = clause.tree.unknown, clause.extent, clause.vocabulary
    found = []
    for place in unknown[bisect_left(unknown, extent.start) : bisect_left(unknown, extent.stop)]:
        word = place - extent.start
        if not clause.entries[word].term and (meant := vocabulary.speller.correct(clause.words[word])):
            clause.define(word, vocabulary.look_up(meant, meant, clause.tags[word]))
            found.append(word)
    return found


@clause_rule("Bodily report")
def bodily_report(clause: Clause) -> float | None:
    """People mention a part of the body when something is wrong with it: “my tongue turned white”."""
    return -HINT if not clause.whole.value and clause.mentions(BODY) else None


@clause_rule("Carrying on")
def carrying_on(clause: Clause) -> float | None:
    """A clause with no opinion continues the one before it after “and”, and opposes it after “but”."""
    if clause.whole.value or not clause.words or not clause.previous or not clause.previous.whole.firm:
        return None
    return HINT * CONNECTIVES.get(clause.words[0], 0) * sign(clause.previous.whole.value) or None
