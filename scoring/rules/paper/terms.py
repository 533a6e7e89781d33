"""Sections 3.3 and 3.5.2: priors for terms that a single word does not show."""

from scoring.language.tree import ROOT
from scoring.rules.phrase import Phrase, canonical
from scoring.rules.reading import MERGED, Reading, highest
from scoring.rules.rule import scan_rule, word_rule
from scoring.rules.vocabulary import NO_ENTRY, Entry, longest_term, own_words

DISORDER = canonical(Phrase(-1.0, frozenset({"disorder"})))


@scan_rule("Multi-word terms")
def multiword_terms(reading: Reading) -> list[int]:
    """A lexicon term of several words counts as one word. The earliest match wins, then the longest."""
    entries, found = reading.entries, []
    followers, resume = NO_ENTRY.followers, 0
    for second, entry in enumerate(entries):
        if followers and not followers.isdisjoint(entry.keys) and second > resume:
            start = second - 1
            if term := longest_term(entries, start, reading.clause_of[start].stop):
                words = [start + place for place in own_words(term.term)]
                found.append(reading.merge(words, term))
                resume = words[-1] + 1
        followers = entry.followers
    return found


@scan_rule("Disorder terms")
def disorder_terms(reading: Reading) -> list[int]:
    """A term that the concept tagger found is a disorder worth −1, unless a lexicon gives its prior."""
    tree, found = reading.tree, []
    if not reading.words:
        return []
    start, end = tree.starts[reading.offset], tree.ends[reading.offset + len(reading.words) - 1]
    for concept in tree.concepts:
        if concept.end <= start or end <= concept.start:
            continue
        words = tree.within(concept.start, concept.end)
        top = (highest(words, tree.depths) if words else ROOT) - reading.offset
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
