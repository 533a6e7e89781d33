"""Applies a rule set to the clauses of a review, from the leaves up (Na & Kyaing, section 3.6)."""

from collections.abc import Iterable
from functools import lru_cache
from typing import TypeVar

from annotation.clauses import Span
from scoring.language.tree import ROOT, Tree
from scoring.rules.catalog import RULES
from scoring.rules.clause import IGNORED, Clause
from scoring.rules.order import STAGE, STAGES
from scoring.rules.phrase import PLAIN, Phrase
from scoring.rules.rule import ClauseRule, LinkRule, Rule, TermRule, WordRule
from scoring.rules.ruleset import RuleSet
from scoring.rules.score import Score, failure, polarity
from scoring.rules.trace import Step, explanation
from scoring.rules.vocabulary import Vocabulary

Kind = TypeVar("Kind", bound=Rule)


class RuleScorer:
    def __init__(self, rule_set: RuleSet) -> None:
        self.rule_set = rule_set
        self.name, self.version, self.lexicon = rule_set.name, rule_set.version(), rule_set.lexicon_name()
        self._term_rules = self._enabled(TermRule)
        self._word_rules = self._enabled(WordRule)
        self._link_rules = self._enabled(LinkRule)
        self._clause_rules = self._enabled(ClauseRule)
        # Few different questions ever arise, so most words and links cost one look-up.
        self._vocabulary_for = lru_cache(maxsize=1 << 12)(self._vocabulary_for)  # type: ignore[method-assign]
        self._vocabulary = lru_cache(maxsize=16)(rule_set.vocabulary)
        self._rules_for = lru_cache(maxsize=1 << 14)(self._rules_for)  # type: ignore[method-assign]
        self._join = lru_cache(maxsize=1 << 17)(self._join)  # type: ignore[method-assign]

    def score(
        self, tree: Tree, spans: Iterable[Span], *, drug: str = "", condition: str = "", explain: bool = False
    ) -> list[Score]:
        vocabulary = self._vocabulary_for(drug, condition)
        review: list[Clause] = []
        readings: list[tuple[Clause, list[Step] | None] | Score] = []
        for start, end in spans:
            steps: list[Step] | None = [] if explain else None
            try:
                clause = Clause(tree, tree.within(start, end), vocabulary)
                self._prepare(clause, steps)
                self._climb(clause, steps)
            except Exception as error:  # one bad clause must not cost the others their scores
                readings.append(failure(error))
            else:
                clause.place = len(review)
                review.append(clause)
                readings.append((clause, steps))
        return [each if isinstance(each, Score) else self._conclude(*each, review) for each in readings]

    def _prepare(self, clause: Clause, steps: list[Step] | None) -> None:
        for term_rule in self._term_rules:
            found = term_rule.apply(clause)
            if steps is not None:
                steps += [Step(term_rule.name, word, None, (), clause.phrases[word].value) for word in found]
        for word, rules in enumerate(map(self._rules_for, clause.phrases, clause.relations)):
            for rule in rules:
                changed = rule.apply(clause, word)
                if steps is not None and changed is not None:
                    prior = clause.entries[changed].phrase.value
                    steps.append(Step(rule.name, changed, None, (prior,), clause.phrases[changed].value))

    def _climb(self, clause: Clause, steps: list[Step] | None) -> None:
        """Join each word to its head, deepest heads first. No recursion, so no tree is too deep."""
        heads, relations, phrases, depths = clause.heads, clause.relations, clause.phrases, clause.depths
        join, stage, unlisted, stages = self._join, STAGE.get, STAGE["*"], len(STAGES)
        turns = [
            stage(relation, unlisted) - stages * depths[head]
            for relation, head in zip(relations, heads, strict=True)
        ]
        for word in sorted(range(len(heads)), key=turns.__getitem__):
            head = heads[word]
            before, child = phrases[head], phrases[word]
            if child is PLAIN and before is PLAIN:
                continue
            if head == ROOT and before is PLAIN:
                phrases[ROOT] = child
                continue
            phrases[head], name = join(before, child, relations[word])
            if steps is not None and name and (child.value or phrases[head] != before or name != "default"):
                steps.append(Step(name, head, word, (before.value, child.value), phrases[head].value))

    def _conclude(self, clause: Clause, steps: list[Step] | None, review: list[Clause]) -> Score:
        value = clause.value
        try:
            for rule in self._clause_rules:
                verdict = rule.apply(clause, review)
                if verdict is not None:
                    if steps is not None:
                        steps.append(Step(rule.name, ROOT, None, (value,), verdict))
                    value = verdict
                    break
            trace = None if steps is None else explanation(clause, steps)
        except Exception as error:
            return failure(error)
        return Score(polarity(value, self.rule_set.neutral_band), value, None, trace)

    def _join(self, head: Phrase, child: Phrase, relation: str) -> tuple[Phrase, str | None]:
        if relation == IGNORED:
            return head, None
        for rule in self._link_rules:
            if rule.relations and relation not in rule.relations:
                continue
            if (result := rule.apply(head, child, relation)) is not None:
                # Rounding keeps the number of different phrases small; adding zero turns -0.0 into 0.0.
                result = result.scoring(round(result.value, 3) + 0.0)
                return PLAIN if result == PLAIN else result, rule.name
        return head, None

    def _rules_for(self, phrase: Phrase, relation: str) -> tuple[WordRule, ...]:
        return tuple(
            rule for rule in self._word_rules if relation in rule.relations or rule.classes & phrase.classes
        )

    def _vocabulary_for(self, drug: str, condition: str) -> Vocabulary:
        return self._vocabulary(self.rule_set.situations(drug, condition))

    def _enabled(self, kind: type[Kind]) -> list[Kind]:
        return [
            rule for name, rule in RULES.items() if name in self.rule_set.rules and isinstance(rule, kind)
        ]
