"""Synonyms of seed terms, and SentiWordNet's opinion of a word."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean

from scoring.language.tree import Concept
from scoring.rules.word_lists import Synset


def synonyms(
    synsets: Sequence[Synset], concepts: Mapping[str, Concept], known: Iterable[str]
) -> dict[str, set[str]]:
    """For each known term, the known terms that share a WordNet synset or a medical concept with it."""
    names = defaultdict(set)
    for name, concept in concepts.items():
        names[concept.id].add(name)
    meanings = [*names.values(), *({word for word, _ in synset.senses} for synset in synsets)]
    found: dict[str, set[str]] = {term: set() for term in known}
    for meaning in meanings:
        for term in (shared := {term for term in meaning if term in found}):
            found[term].update(other for other in shared if not _nested(term, other))
    return found


def _nested(first: str, second: str) -> bool:
    """“Break” and “break out” keep the same company because they are the same words, whatever they mean."""
    return f" {first} " in f" {second} " or f" {second} " in f" {first} "


def sense_averages(synsets: Sequence[Synset]) -> dict[str, float]:
    """Equations 3 to 6: the largest of a word's three mean scores over all its senses, or 0 if objective."""
    senses = defaultdict(list)
    for synset in synsets:
        for word, _ in synset.senses:
            senses[word].append(synset)
    scores = {}
    for word, each in senses.items():
        good, bad = fmean([sense.good for sense in each]), fmean([sense.bad for sense in each])
        objective = 1 - good - bad
        scores[word] = good if good > max(bad, objective) else -bad if bad > max(good, objective) else 0.0
    return scores
