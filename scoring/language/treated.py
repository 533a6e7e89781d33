"""What the drug is taken for: less pain is effectiveness for a painkiller, and not for a statin."""

import re
from collections import defaultdict
from functools import lru_cache

from scoring.language import datafiles
from scoring.language.stanford import ROOT
from scoring.language.tree import Concept, Tree

Family = dict[str, list[str]]

FAMILIES: dict[str, Family] = defaultdict(lambda: defaultdict(list))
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
    stated = _families("condition", condition)
    words = {word for family in stated or _families("drug", drug.lower()) for word in family["words"]}
    for concept in tree.concepts:
        name, said = concept.name.lower(), tree.text[concept.start : concept.end].lower()
        if name in condition or said in condition or _is_named(tree, concept, any_for=not stated):
            words.add(name)
    return words


def families_of(drug: str, condition: str) -> tuple[str, ...]:
    """The names of the families of illness that a review is about, by its condition or else its drug."""
    found = _families("condition", condition.lower()) or _families("drug", drug.lower())
    return tuple(name for name, family in FAMILIES.items() if any(family is each for each in found))


def illness_cues(drug: str, condition: str) -> set[str]:
    """Cues for every clause: what all its families share, so nausea of pregnancy is not silent."""
    families = _families("condition", condition.lower()) or _families("drug", drug.lower())
    kinds = [set(family["kind"]) for family in families]
    return set.intersection(*kinds) if kinds else set()


@lru_cache(maxsize=1 << 14)
def _families(field: str, name: str) -> tuple[Family, ...]:
    return tuple(
        family for family in FAMILIES.values() if re.search(rf"\b(?:{'|'.join(family[field])})", name)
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
