"""Where the machine's reading of one review differs from its gold."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from annotation.alignment import align
from annotation.clauses import Clause, span
from scoring.disagreements.causes import suggest
from scoring.language.tree import Tree
from scoring.models.disagreements import Disagreement, pack
from scoring.rules.score import Score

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
            suggest(tree, start, end, expected, score.trace) if tree else "",
        )
        yield (Kind.POLARITY, start, end), finding


def _decider(trace: dict[str, Any]) -> tuple[str, str]:
    """A word goes by its lexicon's term or its dictionary form, so that its inflections group together."""
    rule, index = trace["decided_by"]["rule"], trace["decided_by"]["word"]
    word = "" if index is None else trace["words"][index]["term"] or trace["words"][index]["lemma"]
    return (rule or "")[:100], word[:100]


def aspects(gold: Sequence[Clause], question: str, tagged: Sequence[str]) -> Findings:
    for clause, aspect in zip(gold, tagged, strict=True):
        if clause.get(question, aspect) != aspect:
            yield (Kind.ASPECT, *span(clause)), Finding(clause[question], aspect)


def boundaries(gold: Sequence[Clause], suggested: Sequence[Clause]) -> Findings:
    for segment in align([gold, suggested]):
        if not segment.same_span:
            expected, predicted = (str(len(version)) for version in segment.versions)
            yield (Kind.BOUNDARY, segment.start, segment.end), Finding(expected, predicted)
