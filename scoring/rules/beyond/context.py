"""Clauses that cannot be judged by their own words as they stand."""

from scoring.rules.phrase import FIRM, HINT, sign
from scoring.rules.reading import Clause, Reading
from scoring.rules.rule import clause_rule, scan_rule

OPPOSING = frozenset({"but", "yet", "however"})


@scan_rule("Misspellings")
def misspellings(reading: Reading) -> list[int]:
    """A word in no dictionary is read as the lexicon word that it nearly is: “nausia”."""
    vocabulary, found = reading.vocabulary, []
    for place in reading.tree.unknown:
        word = place - reading.offset
        if not 0 <= word < len(reading.words) or reading.entries[word].term:
            continue
        if meant := vocabulary.speller.correct(reading.words[word]):
            reading.define(word, vocabulary.words[meant, meant, reading.tags[word]])
            found.append(word)
    return found


@clause_rule("Bodily report", "body")
def bodily_report(clause: Clause) -> float | None:
    """People mention a part of the body when something is wrong with it: “my tongue turned white”."""
    return None if clause.whole.value else -HINT


@clause_rule("Carrying on", "connective")
def carrying_on(clause: Clause) -> float | None:
    """A clause with no opinion continues the one before it after “and”, and opposes it after “but”."""
    if clause.whole.value or "connective" not in clause.entries[0].classes:
        return None
    clause.reading.look_back(clause.extent.start)
    if abs(clause.previous) < FIRM:
        return None
    return HINT * sign(clause.previous) * (-1 if clause.words[0] in OPPOSING else 1)
