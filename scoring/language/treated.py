"""What the drug is taken for: less pain is effectiveness for a painkiller, and not for a statin."""

import re
from collections import defaultdict
from functools import lru_cache

from scoring.language import datafiles
from scoring.language.stanford import ROOT
from scoring.language.tree import Concept, Tree

FAMILIES: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
for family, line in datafiles.entries("conditions.txt"):
    field, _, members = line.partition(":")
    FAMILIES[family][field] += datafiles.items(members)
# How a review names its illness: the lemma that governs a disorder, by their relation.
NAMED_BY = {
    "dobj": {"treat", "relieve", "help", "control", "cure", "ease"},
    "prep_for": {"take", "prescribe", "use", "work"},
    "prep_from": {"suffer", "relief"},
    "prep_of": {"rid", "relief"},
    "prep_with": {"diagnose", "help", "suffer", "struggle"},
}


def treated_words(tree: Tree, drug: str, condition: str) -> set[str]:
    """Lemmas and lower-case names of disorders: from the condition or drug, and the review's own words."""
    condition = condition.lower()
    words = set(_family_words("condition", condition))
    unstated = not words
    if unstated:
        words |= _family_words("drug", drug.lower())
    for concept in tree.concepts:
        name, said = concept.name.lower(), tree.text[concept.start : concept.end].lower()
        if name in condition or said in condition or _is_named(tree, concept, unstated):
            words.add(name)
    return words


@lru_cache(maxsize=1024)
def _family_words(field: str, name: str) -> frozenset[str]:
    return frozenset(
        word
        for family in FAMILIES.values()
        if re.search(rf"\b(?:{'|'.join(family[field])})", name)
        for word in family["words"]
    )


def _is_named(tree: Tree, concept: Concept, any_for: bool) -> bool:
    """With no condition to go by, any "for migraines" will do."""
    word = tree.within(concept.start, concept.end)[-1]
    while tree.relations[word].startswith("conj"):
        word = tree.heads[word]
    head, relation = tree.heads[word], tree.relations[word]
    if head == ROOT:
        return False
    return tree.lemmas[head] in NAMED_BY.get(relation, ()) or (any_for and relation == "prep_for")
