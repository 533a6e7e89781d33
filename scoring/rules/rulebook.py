"""The rules that are switched on, indexed by what sets them off."""

from collections.abc import Collection
from typing import TypeVar

from scoring.rules.catalog import RULES
from scoring.rules.memo import Memo
from scoring.rules.phrase import Phrase, canonical
from scoring.rules.rule import ClauseRule, LinkRule, Rule, ScanRule, WordRule

Kind = TypeVar("Kind", bound=Rule)


class Rulebook:
    """The same few questions come up again and again, so most words and links cost one look-up."""

    def __init__(self, names: Collection[str]) -> None:
        def enabled(kind: type[Kind]) -> list[Kind]:
            return [rule for name, rule in RULES.items() if name in names and isinstance(rule, kind)]

        self.scan_rules, self.word_rules = enabled(ScanRule), enabled(WordRule)
        self._link_rules, self._clause_rules = enabled(LinkRule), enabled(ClauseRule)
        self.clause_cues = frozenset(name for rule in self._clause_rules for name in rule.classes)
        self.at_word = Memo(self._at_word)
        self.on_clause = Memo(self._on_clause)
        self.join = Memo(self._join)
        self._across = Memo(self._link_rules_across)

    def _at_word(self, classes: frozenset[str], relation: str) -> list[int]:
        """Places in `word_rules`."""
        return [
            place
            for place, rule in enumerate(self.word_rules)
            if relation in rule.relations or rule.classes & classes
        ]

    def _on_clause(self, cues: frozenset[str], firm: bool) -> list[ClauseRule]:
        return [r for r in self._clause_rules if r.classes & cues and (r.overrides_opinion or not firm)]

    def _join(self, head: Phrase, child: Phrase, relation: str) -> tuple[Phrase, str | None]:
        """The phrase that the two make, and the rule that said so."""
        for rule in self._across[relation,]:
            if (result := rule.apply(head, child, relation)) is not None:
                return canonical(result), rule.name
        return head, None

    def _link_rules_across(self, relation: str) -> list[LinkRule]:
        return [rule for rule in self._link_rules if not rule.relations or relation in rule.relations]
