"""Applies a rule set to the clauses of a review, from the leaves up (Na & Kyaing, section 3.6)."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import compress, count
from typing import TypeVar

from annotation.clauses import Span
from scoring.language.tree import ROOT, Tree
from scoring.rules.catalog import RULES
from scoring.rules.clause import Clause
from scoring.rules.memo import Memo
from scoring.rules.order import climbing_order
from scoring.rules.phrase import PLAIN, Phrase, canonical
from scoring.rules.rule import ClauseRule, LinkRule, Rule, ScanRule, WordRule
from scoring.rules.ruleset import RuleSet
from scoring.rules.score import Score, failure, polarity
from scoring.rules.trace import Step, explanation
from scoring.rules.vocabulary import Vocabulary

Kind = TypeVar("Kind", bound=Rule)
Steps = list[Step] | None  # None when nobody asked why


class RuleScorer:
    def __init__(self, rule_set: RuleSet) -> None:
        self.rule_set = rule_set
        self.name, self.version, self.lexicon = rule_set.name, rule_set.version(), rule_set.lexicon_name()
        self._scan_rules = self._enabled(ScanRule)
        self._word_rules = self._enabled(WordRule)
        self._link_rules = self._enabled(LinkRule)
        self._clause_rules = self._enabled(ClauseRule)
        self._clause_cues = frozenset[str]().union(*(rule.classes for rule in self._clause_rules))
        # The same few questions come up again and again, so most words and links cost one look-up.
        self._build_vocabulary = lru_cache(maxsize=16)(rule_set.vocabulary)
        self._vocabulary = Memo(self._choose_vocabulary)
        self._rules_at = Memo(self._choose_word_rules)
        self._rules_across = Memo(self._choose_link_rules)
        self._rules_on = Memo(self._choose_clause_rules)
        self._join = Memo(self._apply_link_rules)

    def score(
        self, tree: Tree, spans: Iterable[Span], *, drug: str = "", condition: str = "", explain: bool = False
    ) -> list[Score]:
        vocabulary = self._vocabulary[drug, condition]
        scores, previous = [], None
        for start, end in spans:
            steps: Steps = [] if explain else None
            try:
                clause = previous = Clause(tree, tree.within(start, end), vocabulary, previous)
                self._read(clause, steps)
                self._climb(clause, steps)
                value = self._conclude(clause, steps)
                trace = None if steps is None else explanation(clause, steps)
                scores.append(Score(polarity(value, self.rule_set.neutral_band), value, None, trace))
            except Exception as error:  # one bad clause must not cost the others their scores
                scores.append(failure(error))
        return scores

    def _read(self, clause: Clause, steps: Steps) -> None:
        for scan in self._scan_rules:
            changed = scan.apply(clause)
            if steps is not None:
                steps += [Step.at_word(scan.name, clause, word) for word in changed]
        classes = [entry.classes for entry in clause.entries]
        clause.classes = clause.classes.union(*classes)
        triggers = list(map(self._rules_at.__getitem__, zip(classes, clause.relations)))
        calls = [(number, word) for word in compress(count(), triggers) for number in triggers[word]]
        calls.sort()
        for number, word in calls:
            rule = self._word_rules[number]
            target = rule.apply(clause, word)
            if steps is not None and target is not None:
                steps.append(Step.at_word(rule.name, clause, target))

    def _climb(self, clause: Clause, steps: Steps) -> None:
        """Join each word to its head. There is no recursion, so no tree is too deep."""
        heads, relations, phrases, join = clause.heads, clause.relations, clause.phrases, self._join
        for word in climbing_order(heads, relations, clause.depths):
            head = heads[word]
            before, child = phrases[head], phrases[word]
            if before is PLAIN and (child is PLAIN or head == ROOT):
                phrases[head] = child
                continue
            phrases[head], rule = join[before, child, relations[word]]
            if steps is not None and rule and (child.value or phrases[head].value != before.value):
                steps.append(Step(rule, head, word, (before.value, child.value), phrases[head].value))
        clause.whole = phrases[ROOT]

    def _conclude(self, clause: Clause, steps: Steps) -> float:
        whole = clause.whole
        for rule in self._rules_on[clause.classes & self._clause_cues, whole.firm]:
            if (verdict := rule.apply(clause)) is not None:
                if steps is not None:
                    steps.append(Step(rule.name, ROOT, None, (whole.value,), verdict))
                clause.whole = whole.scoring(verdict)
                return verdict
        return whole.value

    def _apply_link_rules(self, head: Phrase, child: Phrase, relation: str) -> tuple[Phrase, str | None]:
        for rule in self._rules_across[relation,]:
            if (result := rule.apply(head, child, relation)) is not None:
                return canonical(result), rule.name
        return head, None

    def _choose_link_rules(self, relation: str) -> list[LinkRule]:
        return [rule for rule in self._link_rules if not rule.relations or relation in rule.relations]

    def _choose_word_rules(self, classes: frozenset[str], relation: str) -> list[int]:
        return [
            number
            for number, rule in enumerate(self._word_rules)
            if relation in rule.relations or not rule.classes.isdisjoint(classes)
        ]

    def _choose_clause_rules(self, classes: frozenset[str], firm: bool) -> list[ClauseRule]:
        return [
            rule
            for rule in self._clause_rules
            if rule.classes & classes and (rule.overrides_opinion or not firm)
        ]

    def _choose_vocabulary(self, drug: str, condition: str) -> Vocabulary:
        return self._build_vocabulary(self.rule_set.situations(drug, condition))

    def _enabled(self, kind: type[Kind]) -> list[Kind]:
        return [
            rule for name, rule in RULES.items() if name in self.rule_set.rules and isinstance(rule, kind)
        ]
