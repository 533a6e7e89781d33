"""Applies a rule set to the clauses of a review, from the leaves up (Na & Kyaing, section 3.6)."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache

from annotation.clauses import Span
from scoring.language.tree import ROOT, Tree
from scoring.rules.memo import Memo
from scoring.rules.order import ALWAYS_JOINED, climbing_order
from scoring.rules.phrase import FIRM, PLAIN, Phrase
from scoring.rules.reading import Clause, Reading
from scoring.rules.rulebook import Cues, Rulebook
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
        self._situations = Memo(rule_set.situations)
        self._vocabulary = lru_cache(maxsize=16)(rule_set.vocabulary)

    def score(
        self, tree: Tree, spans: Iterable[Span], *, drug: str = "", condition: str = "", explain: bool = False
    ) -> list[Score]:
        vocabulary = self._vocabulary(self._situations[drug, condition])
        scores = []
        for extents in _adjacent(tree, spans):
            scores += self._score(tree, extents, vocabulary, explain)
        return scores

    def _score(
        self, tree: Tree, extents: Sequence[range], vocabulary: Vocabulary, explain: bool
    ) -> list[Score]:
        try:
            return self._evaluate(Reading(tree, extents, vocabulary), defaultdict(list) if explain else None)
        except Exception as error:
            if len(extents) == 1:
                return [failure(error)]
        half = len(extents) // 2  # a bad clause must not fail the others
        return [
            *self._score(tree, extents[:half], vocabulary, explain),
            *self._score(tree, extents[half:], vocabulary, explain),
        ]

    def _evaluate(self, reading: Reading, log: Log) -> list[Score]:
        self._scan(reading, log)
        sites, cues = self._rules.survey(reading)
        self._visit_words(reading, sites, log)
        self._climb(reading, log)
        return self._conclude(reading, cues, log)

    def _scan(self, reading: Reading, log: Log) -> None:
        for rule in self._rules.scan_rules:
            changed = rule.apply(reading)
            if log is not None:
                for word in changed:
                    log[reading.clause_of[word]].append(Step.at_word(rule.name, reading, word))

    def _visit_words(self, reading: Reading, sites: list[list[int]], log: Log) -> None:
        for rule, words in zip(self._rules.word_rules, sites, strict=True):
            for word in words:
                changed = rule.apply(reading, word)
                if log is not None and changed is not None:
                    log[reading.clause_of[word]].append(Step.at_word(rule.name, reading, changed))

    def _climb(self, reading: Reading, log: Log) -> None:
        """Join each word to its head. There is no recursion, so no tree is too deep."""
        heads, relations, phrases = reading.heads, reading.relations, reading.phrases
        join = self._rules.join.__getitem__  # quicker than brackets on a subclass of dict
        for word in climbing_order(reading):
            head = heads[word]
            before, child = phrases[head], phrases[word]
            if child is not PLAIN or (before is not PLAIN and relations[word] in ALWAYS_JOINED):
                phrases[head], rule = join((before, child, relations[word]))
                if log is not None and rule and (before.value or child.value or phrases[head].value):
                    step = Step(rule, head, word, (before.value, child.value), phrases[head].value)
                    log[reading.clause_of[word]].append(step)

    def _conclude(self, reading: Reading, cues: list[Cues], log: Log) -> list[Score]:
        on_clause, band, scores, value = self._rules.on_clause, self.rule_set.neutral_band, [], 0.0
        for extent, roots, cued in zip(reading.clauses, reading.roots, cues, strict=True):
            whole = self._join_roots(reading, roots, log)
            previous, value = value, whole.value
            for rule in on_clause[cued, abs(value) >= FIRM] if cued else ():
                if (verdict := rule.apply(Clause(reading, extent, whole, previous))) is not None:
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


def _adjacent(tree: Tree, spans: Iterable[Span]) -> list[list[range]]:
    """The clauses' words, in runs with no gap or overlap. A review's own clauses are one run."""
    runs: list[list[range]] = []
    stop = None
    for start, end in spans:
        extent = tree.within(start, end)
        if extent.start != stop:
            runs.append([])
        runs[-1].append(extent)
        stop = extent.stop
    return runs
