"""The distantly labelled corpus, and OpinionKB: the facts that it holds (the paper's 2.1.1 and 2.1.2)."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from scoring.indirect.effects import HAVE, LACK, Concept, Effect
from scoring.indirect.factnet import Drug
from scoring.indirect.knowledge import Fact, KnowledgeBase
from scoring.indirect.opinions import Opinion, clearest
from scoring.indirect.words import AIMS, BETTER, DISORDER, LESS, MORE, OPPOSITE, SIDE_EFFECTS, WORSE, Entity
from scoring.rules.phrase import sign as sign_of

KNOWN, CONJUNCTION, SECTION, RATING = "known effect", "and/but", "section", "rating"
NAMING = frozenset({HAVE, LACK, "get", "experience", "suffer", "notice"})
EXAMPLES = 5


class Labelled(NamedTuple):
    opinion: Opinion
    sign: int
    basis: str


def distant_labels(
    opinions: Sequence[Opinion], drugs: Mapping[str, Drug], factnet: KnowledgeBase
) -> list[Labelled]:
    """Each way labels what those before it left. Gold is never read."""
    signs = [_known(opinion, drugs[opinion.drug].generic, factnet) for opinion in opinions]
    bases = [KNOWN] * len(opinions)
    linked = [(index - 1, index, opinion.link) for index, opinion in enumerate(opinions) if opinion.link]
    for source, target, link in linked + [(after, before, link) for before, after, link in reversed(linked)]:
        if signs[source] and not signs[target]:
            signs[target], bases[target] = signs[source] * link, CONJUNCTION
    leanings: Counter[tuple[str, Concept, bool]] = Counter()
    for opinion in opinions:
        for effect in opinion.effects:
            leanings[drugs[opinion.drug].generic, effect.concept, effect.negated] += opinion.section
    for index, opinion in enumerate(opinions):
        if not signs[index]:
            drug = drugs[opinion.drug].generic
            leaning = _unanimous(
                sign_of(leanings[drug, each.concept, each.negated]) for each in opinion.effects
            )
            signs[index], bases[index] = (leaning, SECTION) if leaning else (opinion.rating, RATING)
    return [
        Labelled(opinion, sign, basis)
        for opinion, sign, basis in zip(opinions, signs, bases, strict=True)
        if sign and (basis == KNOWN or not _only_names_an_ill(opinion, sign))
    ]


def _only_names_an_ill(opinion: Opinion, sign: int) -> bool:
    """“I have acne” in a glowing review is no praise of acne, nor “no rash” in a damning one a complaint."""
    return any(_is_named_ill(effect) and effect.shifted(sign) > 0 for effect in opinion.effects)


def _is_named_ill(effect: Effect) -> bool:
    """Too little of what people want, or too much of anything else, with no word of a change."""
    return effect.verb in NAMING and effect.change == (LESS if AIMS.get(effect.entity.name) == MORE else MORE)


def _known(opinion: Opinion, drug: str, factnet: KnowledgeBase) -> int:
    return _unanimous(
        effect.shifted(_by_condition(opinion, effect) or factnet.known(drug, effect))
        for effect in opinion.effects
    )


def _by_condition(opinion: Opinion, effect: Effect) -> int:
    """With or without labels: less of what the drug is taken for is good, and so are fewer side effects."""
    if effect.entity.name not in opinion.treated and effect.entity.name != SIDE_EFFECTS:
        return 0
    aim = LESS if effect.entity.group == DISORDER else AIMS.get(effect.entity.name, "")
    return {aim: 1, OPPOSITE.get(aim, ""): -1, BETTER: 1, WORSE: -1}.get(effect.change, 0)


def _unanimous(signs: Iterable[int]) -> int:
    return sum(set(signs))


def opinion_facts(corpus: Iterable[Labelled], drugs: Mapping[str, Drug]) -> list[Fact]:
    """A fact has the polarity of most of its clauses. The effects of one clause share its label."""
    seen: dict[tuple[str, str, str, Entity], list[tuple[int, Labelled]]] = defaultdict(list)
    for labelled in corpus:
        drug = drugs[labelled.opinion.drug].generic
        for effect in labelled.opinion.effects:
            # "I have migraines" is why the drug is taken, and no fact about it.
            if not (effect.entity.name in labelled.opinion.treated and _is_named_ill(effect)):
                vote = effect.shifted(labelled.sign), labelled
                seen[drug, effect.verb, effect.change, effect.entity].append(vote)
    facts = []
    for key, votes in seen.items():
        if sign := sign_of(sum(vote for vote, _ in votes)):
            agreeing = [labelled for vote, labelled in votes if vote == sign]
            places = clearest(labelled.opinion for labelled in agreeing)[:EXAMPLES]
            basis = statistics.mode(labelled.basis for labelled in agreeing)
            facts.append(Fact(*key, sign, len(agreeing), len(votes) - len(agreeing), places, basis))
    return facts
