"""Sections 3.3 and 3.5.2: priors for terms that a single word does not show."""

from itertools import compress, count
from operator import not_

from scoring.language.tree import ROOT
from scoring.rules.phrase import Phrase, canonical
from scoring.rules.reading import MERGED, Reading
from scoring.rules.rule import scan_rule, word_rule
from scoring.rules.vocabulary import ANY, Entry

DISORDER = canonical(Phrase(-1.0, frozenset({"disorder"})))


@scan_rule("Multi-word terms")
def multiword_terms(reading: Reading) -> list[int]:
    """A lexicon term of several words counts as one word. The earliest match wins, then the longest."""
    entries = reading.entries
    found: list[int] = []
    beginnings = map(
        not_, map(frozenset.isdisjoint, [e.followers for e in entries], [e.keys for e in entries[1:]])
    )
    resume = 0
    for start in compress(count(), beginnings):
        if start >= resume and (term := _longest_term(reading, start)):
            # A word that only fills a gap in the term keeps its own prior.
            words = [word for word, part in enumerate(term.term.split(), start) if part != ANY]
            found.append(reading.merge(words, term))
            resume = words[-1] + 1
    return found


def _longest_term(reading: Reading, start: int) -> Entry | None:
    entries, longest = reading.entries, None
    match = reading.vocabulary.start[entries[start].keys]
    for word in range(start + 1, reading.clause_of[start].stop):
        keys = entries[word].keys
        if match.followers.isdisjoint(keys):
            break
        match = match[keys]
        longest = match.entry or longest
    return longest


@scan_rule("Disorder terms")
def disorder_terms(reading: Reading) -> list[int]:
    """A term that the concept tagger found is a disorder worth −1, unless a lexicon gives its prior."""
    tree, found = reading.tree, []
    for concept in tree.concepts:
        words = tree.within(concept.start, concept.end)
        top = min(reversed(words), key=tree.depths.__getitem__, default=ROOT) - reading.offset
        if (
            0 <= top < len(reading.words)
            and not reading.entries[top].final
            and reading.relations[top] != MERGED
        ):
            reading.define(top, Entry(DISORDER, DISORDER.classes, concept.name, "concept"))
            found.append(top)
    return found


@word_rule("Phrasal verb", relations=["prt"], classes=["particle"])
def phrasal_verb(reading: Reading, particle: int) -> int | None:
    """A verb and its particle are one term, even when apart: “took the ache away”."""
    verb = reading.heads[particle]
    if verb == ROOT or reading.relations[particle] not in ("prt", "advmod", "acomp"):
        return None
    entry = reading.vocabulary.entry(reading.lemmas[verb], reading.words[particle])
    return reading.merge((verb, particle), entry) if entry and "phrasal" in entry.classes else None
