"""The rules that are switched on, indexed by what sets them off."""

from collections.abc import Collection
from typing import TypeVar

from scoring.rules.catalog import RULES
from scoring.rules.memo import Memo
from scoring.rules.phrase import Phrase, canonical
from scoring.rules.reading import Reading
from scoring.rules.rule import ClauseRule, LinkRule, Rule, ScanRule, WordRule

Kind = TypeVar("Kind", bound=Rule)
Cues = int  # one bit for each clause rule that is set off


class Rulebook:
    """The same few questions come up again and again, so most words and links cost one look-up."""

    def __init__(self, names: Collection[str]) -> None:
        def enabled(kind: type[Kind]) -> list[Kind]:
            return [rule for name, rule in RULES.items() if name in names and isinstance(rule, kind)]

        self.scan_rules, self.word_rules = enabled(ScanRule), enabled(WordRule)
        self._link_rules, self._clause_rules = enabled(LinkRule), enabled(ClauseRule)
        self.on_clause = Memo(self._on_clause)
        self.join = Memo(self._join)
        self._across = Memo(self._link_rules_across)
        self._by_classes = Memo(self._set_off_by)
        self._by_relation: dict[str, list[int]] = {}
        for place, rule in enumerate(self.word_rules):
            for relation in rule.relations:
                self._by_relation.setdefault(relation, []).append(place)

    def survey(self, reading: Reading) -> tuple[list[list[int]], list[Cues]]:
        """The words that set off each word rule, and each clause's cues."""
        entries, relations = reading.entries, reading.relations
        by_classes, by_relation = self._by_classes.__getitem__, self._by_relation
        sites: list[list[int]] = [[] for _ in self.word_rules]
        cues = []
        for clause in reading.clauses:
            clause_cues = 0
            for word in clause:
                if classes := entries[word].classes:
                    places, word_cues = by_classes(classes)
                    clause_cues |= word_cues
                    for place in places:
                        sites[place].append(word)
                if relations[word] in by_relation:
                    for place in by_relation[relations[word]]:
                        sites[place].append(word)
            cues.append(clause_cues)
        return sites, cues

    def _set_off_by(self, classes: frozenset[str]) -> tuple[list[int], Cues]:
        """Places in `word_rules`, and cues."""
        return (
            [place for place, rule in enumerate(self.word_rules) if rule.classes & classes],
            sum(1 << place for place, rule in enumerate(self._clause_rules) if rule.classes & classes),
        )

    def _on_clause(self, cues: Cues, firm: bool) -> list[ClauseRule]:
        cued = (rule for place, rule in enumerate(self._clause_rules) if cues & 1 << place)
        return [rule for rule in cued if rule.overrides_opinion or not firm]

    def _join(self, head: Phrase, child: Phrase, relation: str) -> tuple[Phrase, str | None]:
        """The phrase that the two make, and the rule that said so."""
        for rule in self._across[relation]:
            if (result := rule.apply(head, child, relation)) is not None:
                return canonical(result), rule.name
        return head, None

    def _link_rules_across(self, relation: str) -> list[LinkRule]:
        return [rule for rule in self._link_rules if not rule.relations or relation in rule.relations]
