"""Finding ambiguous concepts: those whose polarity depends on who takes what (the paper's 2.2.1)."""

from collections import Counter
from collections.abc import Iterable, Mapping

from scoring.indirect.corpus import Labelled
from scoring.indirect.effects import Concept
from scoring.indirect.knowledge import Fact
from scoring.indirect.words import LESS, MORE

OPPOSING, CLASH = "opposing side effects", "facts and reviews clash"
# The paper takes one clash as proof. In a large corpus with noisy labels, every concept has one.
FEWEST_CLASHES = 5
CLASHING_SHARE = 0.15


def opposing(factnet: Iterable[Fact]) -> set[Concept]:
    """Where labels list both more and less of something as side effects."""
    harms = {fact.concept for fact in factnet if fact.sign < 0}
    both = {name for change, name in harms if change == LESS and (MORE, name) in harms}
    return {(change, name) for name in both for change in (LESS, MORE)}


def clashing(facts: Iterable[Fact], corpus: Iterable[Labelled]) -> set[Concept]:
    """Where a concept has one polarity in most facts, and often the other in the corpus."""
    usual: Counter[Concept] = Counter()
    for fact in facts:
        usual[fact.concept] += fact.sign
    seen: Counter[Concept] = Counter()
    clashes: Counter[Concept] = Counter()
    for opinion, sign, _ in corpus:
        effect, *others = opinion.effects
        if not others and effect.change in (LESS, MORE):  # with others, the label may be theirs
            seen[effect.concept] += 1
            clashes[effect.concept] += effect.shifted(sign) * usual[effect.concept] < 0
    return {
        each for each, count in clashes.items() if count >= max(FEWEST_CLASHES, CLASHING_SHARE * seen[each])
    }


def ambiguous(
    factnet: list[Fact], opinionkb: list[Fact], corpus: list[Labelled]
) -> Mapping[Concept, list[str]]:
    """Each concept, with the ways that found it."""
    found = {OPPOSING: opposing(factnet), CLASH: clashing(factnet + opinionkb, corpus)}
    return {
        each: [way for way in found if each in found[way]] for each in sorted(set().union(*found.values()))
    }
