"""Sections 3.3 and 3.5.2: priors for terms that a single word does not show."""

from bisect import bisect_left

from scoring.language.tree import ROOT
from scoring.rules.clause import MERGED, Clause
from scoring.rules.phrase import Phrase, canonical
from scoring.rules.rule import scan_rule, word_rule
from scoring.rules.vocabulary import ANY, Entry, Match

DISORDER = canonical(Phrase(-1.0, frozenset({"disorder"})))


@scan_rule("Multi-word terms")
def multiword_terms(clause: Clause) -> list[int]:
    """A lexicon term of several words counts as one word. The earliest match wins, then the longest."""
    entries, found = clause.entries, []
    opened, resume = None, 0
    for second, entry in enumerate(entries):
        if opened is not None and (match := opened[entry.keys]) is not None:
            if term := _longest_term(match, entries, second + 1):
                # A word that only fills a gap in the term keeps its own prior.
                words = [word for word, part in enumerate(term.term.split(), second - 1) if part != ANY]
                found.append(clause.merge(words, term))
                resume = words[-1] + 1
        opened = entry.opens if second >= resume else None
    return found


def _longest_term(match: Match, entries: list[Entry], resume: int) -> Entry | None:
    longest = match.entry
    for word in range(resume, len(entries)):
        if (longer := match[entries[word].keys]) is None:
            break
        match, longest = longer, longer.entry or longest
    return longest


@scan_rule("Disorder terms")
def disorder_terms(clause: Clause) -> list[int]:
    """A term that the concept tagger found is a disorder worth −1, unless a lexicon gives its prior."""
    tree, extent = clause.tree, clause.extent
    found: list[int] = []
    if not tree.concepts or not extent:
        return found
    first = bisect_left(tree.concepts, (tree.starts[extent.start],))
    end = tree.ends[extent.stop - 1]
    for concept in tree.concepts[first:]:
        if concept.start >= end:
            break
        if words := tree.within(concept.start, min(concept.end, end)):
            top = clause.highest(range(words.start - extent.start, words.stop - extent.start))
            if not clause.entries[top].final and clause.relations[top] != MERGED:
                clause.define(top, Entry(DISORDER, DISORDER.classes, concept.name, "concept"))
                found.append(top)
    return found


@word_rule("Phrasal verb", relations=["prt"], classes=["particle"])
def phrasal_verb(clause: Clause, particle: int) -> int | None:
    """A verb and its particle are one term, even when apart: “took the ache away”."""
    verb = clause.heads[particle]
    if verb == ROOT or clause.relations[particle] not in ("prt", "advmod", "acomp"):
        return None
    entry = clause.vocabulary.entry(clause.tree.lemmas[clause.extent[verb]], clause.words[particle])
    return clause.merge((verb, particle), entry) if entry and "phrasal" in entry.classes else None
