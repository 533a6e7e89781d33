"""A knowledge base of polar facts, and the patterns that generalise them (the paper's 2.1.1 and 2.3.1)."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import msgspec

from scoring.indirect.effects import Concept, Effect
from scoring.indirect.opinions import Place
from scoring.indirect.words import Entity
from scoring.rules.phrase import sign as sign_of

ANY = ""  # drug, or verb of a kind
FACT, ENTITY, TYPE, GROUP = "fact", "entity", "type", "group"  # from the most particular to the least
FEWEST_FACTS = {ENTITY: 2, TYPE: 3, GROUP: 3}
AGREEMENT = 0.7  # of a pattern's facts must have its polarity


class Fact(msgspec.Struct, gc=False):
    """The paper's quadruple: a drug, a relation (verb and change), an affected entity and a polarity."""

    drug: str  # its generic name
    verb: str
    change: str
    entity: Entity
    sign: int
    support: int = 1  # the clauses that say so
    against: int = 0
    places: tuple[Place, ...] = ()  # some of those clauses
    basis: str = ""  # the file, or what labelled most of the clauses
    wording: str = ""  # the label's

    @property
    def concept(self) -> Concept:
        return self.change, self.entity.name


class Pattern(NamedTuple):
    level: str
    drug: str
    verb: str
    change: str
    affected: str  # an entity, a semantic type or a semantic group


def _patterns(drug: str, verb: str, change: str, entity: Entity) -> Iterator[Pattern]:
    """In the order in which they are tried: at each level the verb itself, then its synonyms."""
    for level, whose, affected in (
        (FACT, drug, entity.name),
        (ENTITY, ANY, entity.name),
        (TYPE, ANY, entity.type),
        (GROUP, ANY, entity.group),
    ):
        yield Pattern(level, whose, verb, change, affected)
        yield Pattern(level, whose, ANY, change, affected)


class KnowledgeBase:
    def __init__(self, facts: Iterable[Fact]) -> None:
        self.facts = list(facts)
        self.votes: dict[Pattern, Counter[int]] = defaultdict(Counter)
        general: Counter[tuple[str, str, Entity, int]] = Counter()
        own: Counter[Pattern] = Counter()
        for fact in self.facts:
            general[fact.verb, fact.change, fact.entity, fact.sign] += 1
            for verb in (fact.verb, ANY):
                own[Pattern(FACT, fact.drug, verb, fact.change, fact.entity.name)] += fact.sign * fact.support
        for (verb, change, entity, sign), count in general.items():
            for pattern in _patterns(ANY, verb, change, entity):
                if pattern.level != FACT:
                    self.votes[pattern][sign] += count
        self.signs = {pattern: sign_of(total) for pattern, total in own.items() if total}
        for pattern, votes in self.votes.items():
            sign, count = votes.most_common(1)[0]
            if count >= max(FEWEST_FACTS[pattern.level], AGREEMENT * votes.total()):
                self.signs[pattern] = sign

    def known(self, drug: str, effect: Effect) -> int:
        """The polarity of the effect's concept by this very drug's facts, or 0."""
        return self.signs.get(Pattern(FACT, drug, ANY, effect.change, effect.entity.name), 0)

    def sign(self, drug: str, effect: Effect) -> int:
        """The polarity of the effect's concept by the most particular fact or pattern that has one, or 0."""
        patterns = _patterns(drug, effect.verb, effect.change, effect.entity)
        return next(filter(None, map(self.signs.get, patterns)), 0)
