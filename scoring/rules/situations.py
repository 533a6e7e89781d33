"""The vocabulary for each review, since some entries hold only for some drugs or conditions."""

from collections import defaultdict
from functools import lru_cache

from scoring.rules.lexicon import Group
from scoring.rules.matching import fitting
from scoring.rules.memo import Memo
from scoring.rules.ruleset import RuleSet
from scoring.rules.vocabulary import Vocabulary

KEPT = 256  # vocabularies


class Situations:
    """An entry for some drugs overrides one for all. Each vocabulary is a thin layer over the common one."""

    def __init__(self, rule_set: RuleSet, like: "Situations | None" = None) -> None:
        """`like` saves work if `rule_set` only adds lexicons to the one that it was made for."""
        self._lexicons = rule_set.lexicons
        self._general = ((rule_set.general_name, rule_set.general), *rule_set.fallbacks)
        self._groups = [(each.name, group) for each in self._lexicons for group in each.groups if group.when]
        self._places: defaultdict[str, list[int]] = defaultdict(list)
        for place, (_, group) in enumerate(self._groups):
            for name in group.when:
                self._places[name.lower()].append(place)
        shared = len(like._lexicons) if like and like._underlies(self) else 0
        added: list[tuple[str, Group]] = [
            (each.name, group) for each in self._lexicons[shared:] for group in each.groups if not group.when
        ]
        parent = like.common if like and shared else None
        self.common: Vocabulary = parent if parent and not added else Vocabulary(self._general, added, parent)
        self._met = Memo(self._meet)
        self._layer = lru_cache(maxsize=KEPT)(self._new_layer)

    def vocabulary(self, drug: str, condition: str) -> Vocabulary:
        places = self._met[drug, condition]
        return self._layer(places) if places else self.common

    def _underlies(self, other: "Situations") -> bool:
        return self._general == other._general and self._lexicons == other._lexicons[: len(self._lexicons)]

    def _meet(self, drug: str, condition: str) -> tuple[int, ...]:
        names = fitting(self._places, drug, condition)
        return tuple(sorted({place for name in names for place in self._places[name]}))

    def _new_layer(self, places: tuple[int, ...]) -> Vocabulary:
        return Vocabulary(self._general, [self._groups[place] for place in places], self.common)
