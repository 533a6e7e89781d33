"""What the evaluation page shows of one question, and of one scorer's answers to it."""

from collections.abc import Mapping
from typing import Any

import msgspec

from annotation.scheme import Label, Question, Scheme
from annotation.stats.resampling import Estimate
from scoring.evaluation import tables
from scoring.evaluation.basis import caveats
from scoring.evaluation.measures import Difference, Figures, LabelFigures
from scoring.evaluation.report import as_json, scheme_of, scorer_in_full
from scoring.models.evaluation import SIGNIFICANT, Evaluation

NO_LABEL = Label("", "No label")


def figures_for(evaluation: Evaluation, asked: Mapping[str, Any]) -> dict[str, Any]:
    report, scheme = as_json(evaluation, in_full=False), scheme_of(evaluation)
    answered = {name for scorer in report["scorers"] for name in scorer["questions"]}
    questions = sorted(
        (q for q in scheme.questions if q.name in answered), key=lambda q: q.machine != "polarity"
    )
    boundaries = [
        (scorer["name"], title, msgspec.convert(scorer["boundaries"][part], LabelFigures))
        for scorer in report["scorers"]
        for part, title in tables.boundary_parts(scorer)
    ]
    context = {"notes": report["notes"], "questions": questions, "boundaries": boundaries}
    if not questions or (boundaries and "boundaries" in asked):
        return context
    question = next((each for each in questions if each.name == asked.get("question")), questions[0])
    lines = [
        scorer | {"figures": msgspec.convert(scorer["questions"][question.name], Figures)}
        for scorer in report["scorers"]
        if question.name in scorer["questions"]
    ]
    names = [line["name"] for line in lines]
    name = asked["scorer"] if asked.get("scorer") in names else names[0]
    others = [each for each in names if each != name]
    other = asked["against"] if asked.get("against") in others else next(iter(others), "")
    scorer = scorer_in_full(evaluation, name)
    tests = scorer["against"].get(other, {}).get(question.name)
    return context | {
        "question": question,
        "lines": lines,
        "scorer": name,
        "other": other,
        "tests": tests and _verdicts(msgspec.convert(tests, dict[str, Difference]), name, other),
        "notes": list(caveats(report | {"scorers": lines})),
        "trend": _trend(lines),
        **_details(scheme, question, scorer["questions"][question.name]),
    }


def _verdicts(tests: dict[str, Difference], first: str, second: str) -> list[dict[str, Any]]:
    def verdict(test: Difference) -> str:
        if test.p is None or test.p >= SIGNIFICANT or not test.change.value:
            return "No clear difference"
        return f"{first if test.change.value > 0 else second} is better"

    return [
        {"title": tables.OVERALL[name], "test": tests[name], "verdict": verdict(tests[name])}
        for name in ("accuracy", "macro_f1")
    ]


def _trend(lines: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """The built-in rules, then each version, with their places on a scale that just holds their intervals."""
    versions = [line for line in lines if line["number"] or line["name"] == "rules"]
    if len(versions) < 2:
        return []
    versions.sort(key=lambda line: line["number"] or 0)
    figures: list[Estimate] = [line["figures"].accuracy for line in versions]
    ends = [end for each in figures for end in (each.low, each.value, each.high) if end is not None]
    low, span = min(ends), max(max(ends) - min(ends), 0.01)

    def place(share: float | None) -> float | None:
        return None if share is None else (share - low) / span

    return [
        line | {"accuracy": each, "at": place(each.value), "low": place(each.low), "high": place(each.high)}
        for line, each in zip(versions, figures, strict=True)
    ]


def _details(scheme: Scheme, question: Question, figures: dict[str, Any]) -> dict[str, Any]:
    aspect = scheme.answered_by("aspect")
    by_aspect, by_start = (
        msgspec.convert(figures[key], dict[str, Figures]) for key in ("by_aspect", "by_start")
    )
    by_label = msgspec.convert(figures["labels"], dict[str, LabelFigures])
    labels, counts = [*question.labels, NO_LABEL], figures["confusion"]
    rows = [index for index, label in enumerate(labels) if label is not NO_LABEL or any(counts[index])]
    columns = [i for i, label in enumerate(labels) if label is not NO_LABEL or any(row[i] for row in counts)]
    worst = max((counts[row][column] for row in rows for column in columns if row != column), default=0) or 1
    return {
        "by_label": [(label, by_label[label.value]) for label in question.labels],
        "aspect": aspect,
        "by_aspect": [(aspect.label(v), by_aspect[v]) for v in aspect.values if v in by_aspect]
        if aspect
        else [],
        "by_start": [(title, by_start[part]) for part, title in tables.PARTS.items() if part in by_start],
        "only_imported": by_start.keys() == {"coded_elsewhere"},
        "columns": [labels[column] for column in columns],
        "matrix": [
            (labels[row], [(labels[c], counts[row][c], counts[row][c] / worst) for c in columns])
            for row in rows
        ],
    }
