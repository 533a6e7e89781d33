"""Sections 3.3 and 3.5.2: priors for terms that a single word does not show."""

from bisect import bisect_left
from itertools import pairwise

from scoring.language.tree import ROOT
from scoring.rules.clause import MERGED, Clause
from scoring.rules.phrase import Phrase
from scoring.rules.rule import term_rule, word_rule
from scoring.rules.vocabulary import ANY, Branch, Entry

DISORDER = Phrase(-1.0, frozenset({"disorder"}))


@term_rule("Multi-word terms")
def multiword_terms(clause: Clause) -> list[int]:
    """A lexicon term of several words counts as one word. The earliest match wins, then the longest."""
    found, free = [], 0
    for start, (first, second) in enumerate(pairwise(clause.known)):
        if first.followers.isdisjoint(second.keys) or start < free:
            continue
        if match := _longest_term(clause, start):
            words, entry = match
            found.append(clause.merge(words, entry))
            free = words[-1] + 1
    return found


def _longest_term(clause: Clause, start: int) -> tuple[tuple[int, ...], Entry] | None:
    """Words that only fill a gap in the term are not part of it, and keep their own priors."""
    longest = None
    paths: list[tuple[Branch, tuple[int, ...]]] = [(clause.vocabulary.terms, ())]
    for word in range(start, len(clause.known)):
        paths = [
            (branch[key], words if key == ANY else (*words, word))
            for branch, words in paths
            for key in clause.known[word].keys
            if key in branch
        ]
        if not paths:
            break
        for branch, words in paths:
            if branch.entry and word > start:
                longest = words, branch.entry
                break
    return longest


@term_rule("Disorder terms")
def disorder_terms(clause: Clause) -> list[int]:
    """A term that the concept tagger found is a disorder worth −1, unless a domain lexicon gives its prior."""
    tree, extent = clause.tree, clause.extent
    found: list[int] = []
    if not tree.concepts or not extent:
        return found
    first = bisect_left(tree.concepts, (tree.starts[extent.start],))
    last = bisect_left(tree.concepts, (tree.ends[extent[-1]],))
    for concept in tree.concepts[first:last]:
        words = [word - extent.start for word in tree.within(concept.start, concept.end) if word in extent]
        top = min(reversed(words), key=clause.depths.__getitem__, default=None)
        if top is not None and not clause.entries[top].final and clause.relations[top] != MERGED:
            clause.define(top, Entry(DISORDER, concept.name, "concept"))
            found.append(top)
    return found


@word_rule("Phrasal verb", relations=["prt"], classes=["particle"])
def phrasal_verb(clause: Clause, particle: int) -> int | None:
    """A verb and its particle are one term, even when apart: “took the ache away”."""
    verb = clause.heads[particle]
    if verb == ROOT or clause.relations[particle] not in ("prt", "advmod", "acomp"):
        return None
    entry = clause.vocabulary.entry(clause.lemmas[verb], clause.words[particle])
    if entry is None or "phrasal" not in entry.phrase:
        return None
    return clause.merge((verb, particle), entry)
