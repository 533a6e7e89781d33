"""Applies a rule set to the clauses of a review, from the leaves up (Na & Kyaing, section 3.6)."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property

from annotation.clauses import Span
from scoring.language.tree import ROOT, Tree
from scoring.rules.catalog import WORD_PATTERNS
from scoring.rules.edits import Pattern
from scoring.rules.matching import Matcher
from scoring.rules.order import ALWAYS_JOINED, climbing_order
from scoring.rules.phrase import FIRM, PLAIN, Phrase
from scoring.rules.reading import Clause, Context, Reading
from scoring.rules.rulebook import Cues, Rulebook
from scoring.rules.ruleset import RuleSet
from scoring.rules.score import Score, failure, polarity
from scoring.rules.situations import Situations
from scoring.rules.tagging import Tagger
from scoring.rules.trace import Step, explanation

Log = defaultdict[range, list[Step]] | None  # each clause's steps; None when nobody asked why
Wanted = Callable[[int, str], bool]  # given a clause's place and polarity, whether to explain it
OUTCOMES = {"negative": -1.0, "neutral": 0.0, "positive": 1.0}


class RuleScorer:
    def __init__(self, rule_set: RuleSet, like: "RuleScorer | None" = None) -> None:
        """`like` changes no answer. Where the two agree, its caches are shared."""
        self.rule_set = rule_set
        self.name, self.lexicon = rule_set.name, rule_set.lexicon_name()
        same_rules = like and like.rule_set.rules - {WORD_PATTERNS.name} == rule_set.rules - {
            WORD_PATTERNS.name
        }
        self._rules: Rulebook = like._rules if like and same_rules else Rulebook(rule_set.rules)
        self.situations: Situations = Situations(rule_set, like.situations if like else None)
        self.tagger = Tagger(rule_set.tagging)
        patterns = rule_set.patterns if WORD_PATTERNS.name in rule_set.rules else ()
        self._patterns = Matcher(patterns) if patterns else None

    @cached_property
    def version(self) -> str:
        return self.rule_set.version()

    def score(
        self,
        tree: Tree,
        spans: Iterable[Span],
        *,
        drug: str = "",
        condition: str = "",
        explain: bool | Wanted = False,
    ) -> list[Score]:
        context, scores = Context(self.situations.vocabulary(drug, condition), drug, condition), list[Score]()
        wanted = (lambda *_: True) if explain is True else explain or None
        for extents in adjacent(tree, spans):
            scores += self.score_run(tree, extents, context, 0.0, wanted, len(scores))
        return scores

    def score_run(
        self,
        tree: Tree,
        extents: Sequence[range],
        context: Context,
        previous: float,
        wanted: Wanted | None = None,
        place: int = 0,
    ) -> list[Score]:
        """Adjacent clauses. `previous` is the score of the clause before them; `place` is the first's."""
        try:
            return self._evaluate(Reading(tree, extents, context), previous, wanted, place)
        except Exception as error:
            if len(extents) == 1:
                return [failure(error)]
        half = len(extents) // 2  # a bad clause must not fail the others
        first = self.score_run(tree, extents[:half], context, previous, wanted, place)
        return first + self.score_run(
            tree, extents[half:], context, first[-1].value or 0.0, wanted, place + half
        )

    def _evaluate(self, reading: Reading, previous: float, wanted: Wanted | None, place: int) -> list[Score]:
        log: Log = defaultdict(list) if wanted else None
        self._scan(reading, log)
        sites, cues = self._rules.survey(reading)
        self._visit_words(reading, sites, log)
        self._climb(reading, log)
        scores = self._conclude(reading, cues, previous, log)
        if wanted and log is not None:
            for index, (extent, score) in enumerate(zip(reading.clauses, scores, strict=True)):
                if wanted(place + index, score.polarity or ""):
                    trace = explanation(reading, extent, log[extent])
                    scores[index] = Score(score.polarity, score.value, None, trace)
        return scores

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

    def _conclude(self, reading: Reading, cues: list[Cues], value: float, log: Log) -> list[Score]:
        on_clause, band, scores = self._rules.on_clause, self.rule_set.neutral_band, []
        for extent, roots, cued in zip(reading.clauses, reading.roots, cues, strict=True):
            whole = self._join_roots(reading, roots, log)
            previous, value = value, whole.value
            if (
                self._patterns
                and (outcome := _match(self._patterns, reading, extent, value, log)) is not None
            ):
                value, cued = outcome, 0
            for rule in on_clause[cued, abs(value) >= FIRM] if cued else ():
                if (verdict := rule.apply(Clause(reading, extent, whole, previous))) is not None:
                    if log is not None:
                        log[extent].append(Step(rule.name, ROOT, None, (value,), verdict))
                    value = verdict
                    break
            scores.append(Score(polarity(value, band), value))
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


def _match(
    patterns: Matcher[Pattern], reading: Reading, extent: range, value: float, log: Log
) -> float | None:
    """The outcome of the longest of the users' patterns in the clause."""
    words = range(reading.offset + extent.start, reading.offset + extent.stop)
    classes = [entry.classes for entry in reading.entries[extent.start : extent.stop]]
    found = patterns.find(reading.tree, words, reading.context.drug, reading.context.condition, classes)
    if not found:
        return None
    _, pattern = found[-1]
    if log is not None:
        note = ": ".join(filter(None, [f"“{pattern.term}”", pattern.note]))
        log[extent].append(Step(WORD_PATTERNS.name, ROOT, None, (value,), OUTCOMES[pattern.outcome], note))
    return OUTCOMES[pattern.outcome]


def adjacent(tree: Tree, spans: Iterable[Span]) -> list[list[range]]:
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
