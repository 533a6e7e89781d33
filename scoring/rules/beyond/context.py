"""Clauses that cannot be judged by their own words."""

from bisect import bisect_left

from scoring.rules.clause import Clause
from scoring.rules.phrase import HINT, sign
from scoring.rules.rule import clause_rule, term_rule



@term_rule("Misspellings")
def misspellings(clause: Clause) -> list[int]:
    """A word in no dictionary is read as the lexicon word that it nearly is: “nausia”. The text is unchanged."""
    unknown, extent, vocabulary = clause.tree.unknown, clause.extent, clause.vocabulary
    found = []
    for place in unknown[bisect_left(unknown, extent.start) : bisect_left(unknown, extent.stop)]:
        word = place - extent.start
        if not clause.entries[word].term and (meant := vocabulary.speller.correct(clause.words[word])):
            clause.known[word] = vocabulary.look_up(meant, meant, clause.tags[word])
            clause.define(word, clause.known[word].entry)
            found.append(word)
    return found


@clause_rule("Bodily report")
def bodily_report(clause: Clause, review: list[Clause]) -> float | None:
    """People mention a part of the body when something is wrong with it: “my tongue turned white”."""
    return -HINT if not clause.value and "body" in clause.classes() else None


@clause_rule("Neighbours")
def neighbours(clause: Clause, review: list[Clause]) -> float | None:
    """A clause with no opinion of its own continues those around it, or opposes them after “but”."""
    if clause.value:
        return None
    around = sum(sign(other.value) for other in review[max(0, clause.place - 2) : clause.place + 3])
    return HINT * sign(around) if abs(around) >= 2 else None
