"""Applies a rule set to the clauses of a review, from the leaves up (Na & Kyaing, section 3.6)."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import compress, count, pairwise

from annotation.clauses import Span
from scoring.language.tree import ROOT, Tree
from scoring.rules.memo import Memo
from scoring.rules.order import ALWAYS_JOINED, climbing_order
from scoring.rules.phrase import FIRM, PLAIN, Phrase
from scoring.rules.reading import Clause, Reading
from scoring.rules.rulebook import Rulebook
from scoring.rules.ruleset import RuleSet
from scoring.rules.score import Score, failure, polarity
from scoring.rules.trace import Step, explanation
from scoring.rules.vocabulary import Vocabulary

Log = defaultdict[range, list[Step]] | None  # each clause's steps; None when nobody asked why


class RuleScorer:
    def __init__(self, rule_set: RuleSet) -> None:
        self.rule_set = rule_set
        self.name, self.version, self.lexicon = rule_set.name, rule_set.version(), rule_set.lexicon_name()
        self._rules = Rulebook(rule_set.rules)
        build = lru_cache(maxsize=16)(rule_set.vocabulary)
        self._vocabularies = Memo(lambda drug, condition: build(rule_set.situations(drug, condition)))

    def score(
        self, tree: Tree, spans: Iterable[Span], *, drug: str = "", condition: str = "", explain: bool = False
    ) -> list[Score]:
        extents = [tree.within(start, end) for start, end in spans]
        return self._score(tree, extents, self._vocabularies[drug, condition], explain) if extents else []

    def _score(
        self, tree: Tree, extents: Sequence[range], vocabulary: Vocabulary, explain: bool
    ) -> list[Score]:
        if all(first.stop == second.start for first, second in pairwise(extents)):
            try:
                return self._evaluate(
                    Reading(tree, extents, vocabulary), defaultdict(list) if explain else None
                )
            except Exception as error:
                if len(extents) == 1:
                    return [failure(error)]
        # Clauses that are not adjacent cannot be read together, and a bad one must not fail the others.
        half = len(extents) // 2
        return [
            *self._score(tree, extents[:half], vocabulary, explain),
            *self._score(tree, extents[half:], vocabulary, explain),
        ]

    def _evaluate(self, reading: Reading, log: Log) -> list[Score]:
        self._scan(reading, log)
        classes = [entry.classes for entry in reading.entries]
        self._visit_words(reading, classes, log)
        self._climb(reading, log)
        return self._conclude(reading, classes, log)

    def _scan(self, reading: Reading, log: Log) -> None:
        for rule in self._rules.scan_rules:
            changed = rule.apply(reading)
            if log is not None:
                for word in changed:
                    log[reading.clause_of[word]].append(Step.at_word(rule.name, reading, word))

    def _visit_words(self, reading: Reading, classes: list[frozenset[str]], log: Log) -> None:
        places = list(map(self._rules.at_word.__getitem__, zip(classes, reading.relations, strict=True)))
        calls = [(place, word) for word in compress(count(), places) for place in places[word]]
        for place, word in sorted(calls):
            rule = self._rules.word_rules[place]
            changed = rule.apply(reading, word)
            if log is not None and changed is not None:
                log[reading.clause_of[word]].append(Step.at_word(rule.name, reading, changed))

    def _climb(self, reading: Reading, log: Log) -> None:
        """Join each word to its head. There is no recursion, so no tree is too deep."""
        heads, relations, phrases, join = reading.heads, reading.relations, reading.phrases, self._rules.join
        for word in climbing_order(reading):
            head = heads[word]
            before, child = phrases[head], phrases[word]
            if child is not PLAIN or (before is not PLAIN and relations[word] in ALWAYS_JOINED):
                phrases[head], rule = join[before, child, relations[word]]
                if log is not None and rule and (before.value or child.value or phrases[head].value):
                    step = Step(rule, head, word, (before.value, child.value), phrases[head].value)
                    log[reading.clause_of[word]].append(step)

    def _conclude(self, reading: Reading, classes: list[frozenset[str]], log: Log) -> list[Score]:
        rules, band, scores, value = self._rules, self.rule_set.neutral_band, [], 0.0
        for extent, roots in reading.roots:
            whole = self._join_roots(reading, roots, log)
            mentioned = PLAIN.classes.union(*classes[extent.start : extent.stop])
            previous, value = value, whole.value
            for rule in rules.on_clause[mentioned & rules.clause_cues, abs(value) >= FIRM]:
                if (verdict := rule.apply(Clause(reading, extent, mentioned, whole, previous))) is not None:
                    if log is not None:
                        log[extent].append(Step(rule.name, ROOT, None, (value,), verdict))
                    value = verdict
                    break
            trace = None if log is None else explanation(reading, extent, log[extent])
            scores.append(Score(polarity(value, band), value, None, trace))
        return scores

    def _join_roots(self, reading: Reading, roots: list[int], log: Log) -> Phrase:
        """A clause has several roots where the parser did not see it as one."""
        whole = PLAIN
        for word in roots:
            before, root = whole, reading.phrases[word]
            if root is PLAIN or reading.heads[word] != ROOT:
                continue
            whole, rule = (root, None) if before is PLAIN else self._rules.join[before, root, "root"]
            if log is not None and rule:
                log[reading.clause_of[word]].append(
                    Step(rule, ROOT, word, (before.value, root.value), whole.value)
                )
        return whole
