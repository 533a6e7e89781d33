"""Where the machine's reading of one review differs from its gold."""

from collections.abc import Iterator, Sequence
from hashlib import sha256
from typing import TYPE_CHECKING, Any, NamedTuple

import msgspec
from django.db.models import QuerySet, TextField
from django.db.models.functions import Cast

from annotation.alignment import align
from annotation.clauses import Clause, span
from annotation.models import Review
from annotation.scheme import Scheme
from scoring.disagreements.causes import suggest
from scoring.evaluation.lineup import suggested
from scoring.language.tree import Tree
from scoring.models.disagreements import Disagreement, pack, subject_of
from scoring.rules.score import Score

if TYPE_CHECKING:
    from scoring.rules.engine import RuleScorer

Kind = Disagreement.Kind
Place = tuple[str, int, int]  # the kind, start and end


class Finding(NamedTuple):
    """Named as a disagreement's fields."""

    expected: str
    predicted: str
    value: float | None = None
    error: str = ""
    packed_trace: bytes | None = None
    rule: str = ""
    word: str = ""
    suggested_cause: str = ""


Findings = Iterator[tuple[Place, Finding]]


class Case(NamedTuple):
    """A review, as plain columns: making models of them would take as long as scoring."""

    id: int
    gold_id: int | None
    text: str
    drug: str
    condition: str
    sections: list[dict[str, Any]]
    parse: bytes | None
    parse_error: str
    tagging: str  # when it was last checked; empty if its gold is new
    locked: bool | None
    gold: str | None  # this and the next two are JSON, decoded when needed
    suggested: str
    sentences: str


def cases(reviews: QuerySet[Review]) -> Iterator[Case]:
    related = ("parse__data", "parse__error", "comparison__tagger_version", "batch__boundaries_locked")
    texts = (
        Cast(name, TextField()) for name in ("gold__clauses", "suggestion__clauses", "suggestion__sentences")
    )
    return map(
        Case._make,
        reviews.values_list("pk", "gold", "text", "drug", "condition", "sections", *related, *texts),
    )


class Checked(NamedTuple):
    gold_id: int | None
    tagging: str  # stands for all that the review's aspects depend on
    kinds: frozenset[str] = frozenset()  # those that were looked for
    findings: dict[Place, Finding] = {}
    clauses: int = 0
    matched: int = 0
    about: str = ""


def tagger_code() -> str:
    from scoring.rules.tagging import language_version

    return language_version()[:12]


class Comparer:
    def __init__(self, scorer: "RuleScorer", scheme: Scheme) -> None:
        from scoring.rules.matching import Matcher  # the rules take time to load, and most commands need none

        self.scorer, self.scheme, self.code = scorer, scheme, tagger_code()
        self.tagging_edits = Matcher(scorer.rule_set.tagging)

    def check(self, case: Case) -> Checked:
        if case.gold is None:
            return Checked(None, self.code)
        gold: list[Clause] = msgspec.json.decode(case.gold)
        tree = Tree.from_bytes(bytes(case.parse), case.text) if case.parse else None
        found: dict[str, dict[Place, Finding]] = {}
        clauses = matched = 0
        if question := self.scheme.answered_by("polarity"):
            expected = [clause.get(question.name) for clause in gold]
            scores = self._scores(case, tree, gold, expected)
            found[Kind.POLARITY] = dict(polarities(tree, gold, question.name, scores))
            clauses = len(expected) - expected.count(None)
            matched = clauses - len(found[Kind.POLARITY])
        tagging = self._tagging(case, tree)
        if tree and tagging != case.tagging and (question := self.scheme.answered_by("aspect")):
            tagged = self.scorer.tagger.aspects(
                tree, [*map(span, gold)], case.drug, case.condition, case.sections
            )
            found[Kind.ASPECT] = dict(aspects(gold, question.name, tagged))
        # A suggestion never changes, so only new gold is checked; and a locked boundary is nobody's decision.
        if not case.tagging and not case.locked:
            made = suggested(self.scheme, *map(msgspec.json.decode, (case.suggested, case.sentences)))
            found[Kind.BOUNDARY] = dict(boundaries(gold, made))
        findings = {place: finding for each in found.values() for place, finding in each.items()}
        about = subject_of(case.drug, case.condition)
        return Checked(case.gold_id, tagging, frozenset(found), findings, clauses, matched, about)

    def _scores(self, case: Case, tree: Tree | None, gold: list[Clause], expected: list[Any]) -> list[Score]:
        if tree is None:
            return [Score(None, None, f"The review could not be parsed. {case.parse_error}")] * len(gold)
        return self.scorer.score(
            tree,
            map(span, gold),
            drug=case.drug,
            condition=case.condition,
            explain=lambda place, polarity: polarity != expected[place],
        )

    def _tagging(self, case: Case, tree: Tree | None) -> str:
        """Tagging is the slowest part, and only the edits whose words are in a review can change its tags."""
        found = (
            self.tagging_edits.find(tree, range(len(tree.words)), case.drug, case.condition) if tree else []
        )
        return self.code + (sha256(msgspec.json.encode(found)).hexdigest()[:12] if found else "")


def polarities(tree: Tree | None, gold: Sequence[Clause], question: str, scores: Sequence[Score]) -> Findings:
    for clause, score in zip(gold, scores, strict=True):
        expected = clause.get(question)  # none if it was coded before the question was added
        if expected is None or expected == score.polarity:
            continue
        start, end = span(clause)
        rule, word = _decider(score.trace) if score.trace else ("", "")
        finding = Finding(
            expected,
            score.polarity or "",
            score.value,
            score.error or "",
            pack(score.trace) if score.trace else None,
            rule,
            word,
            suggest(tree, start, end, expected, score.trace, rule) if tree else "",
        )
        yield (Kind.POLARITY, start, end), finding


def _decider(trace: dict[str, Any]) -> tuple[str, str]:
    """A word goes by its lexicon's term or its dictionary form, so that its inflections group together."""
    rule, index = trace["decided_by"]["rule"], trace["decided_by"]["word"]
    word = "" if index is None else trace["words"][index]["term"] or trace["words"][index]["lemma"]
    if not rule and not word:  # there may have been a sentiment, which a rule cancelled on its way up
        cancelling = (step for step in reversed(trace["steps"]) if any(step["inputs"]) and not step["result"])
        rule = next((step["rule"] for step in cancelling), "")
    return (rule or "")[:100], word[:100]


def aspects(gold: Sequence[Clause], question: str, tagged: Sequence[str]) -> Findings:
    for clause, aspect in zip(gold, tagged, strict=True):
        if clause.get(question, aspect) != aspect:
            yield (Kind.ASPECT, *span(clause)), Finding(clause[question], aspect)


def boundaries(gold: Sequence[Clause], made: Sequence[Clause]) -> Findings:
    for segment in align([gold, made]):
        if not segment.same_span:
            expected, predicted = (str(len(version)) for version in segment.versions)
            yield (Kind.BOUNDARY, segment.start, segment.end), Finding(expected, predicted)
