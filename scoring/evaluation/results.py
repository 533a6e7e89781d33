"""One scorer's figures from its stored answers, and the paired tests among an evaluation's scorers."""

from functools import cache, lru_cache
from hashlib import sha256
from itertools import combinations
from typing import Any

import msgspec
import numpy as np

from annotation.chunks import chunks
from annotation.models import Gold
from annotation.scheme import Question, Scheme
from annotation.stats.resampling import Resamples
from scoring.evaluation import marking
from scoring.evaluation.marking import Pair, Sheet
from scoring.evaluation.measures import Draws, Marks, confusion, measure, paired
from scoring.models.evaluation import Entrant, Evaluation, Result

OWN_SPANS = (Entrant.Kind.UPLOADED, Entrant.Kind.SUGGESTED)
STARTS = {True: "assisted", False: "unassisted", None: "coded_elsewhere"}

resamples_of = lru_cache(maxsize=1)(Resamples)


def signature(evaluation: Evaluation, entrant: Entrant) -> str:
    gold = [evaluation.gold_ids, evaluation.basis["scheme_version"]]
    return sha256(msgspec.json.encode([gold, entrant.pk, entrant.version, entrant.changed_at])).hexdigest()


def measured(evaluation: Evaluation, entrant: Entrant, scheme: Scheme) -> Result:
    sheet, starts = _sheet(evaluation, entrant)
    resamples = resamples_of(len(evaluation.gold_ids))
    headlines, detail, sheets = {}, {}, {}
    for question in scheme.questions:
        if question.name not in entrant.questions or not (pairs := sheet.asked(question)):
            continue
        marks = marking.marks_of(pairs, question)
        figures = measure(marks, resamples)
        headlines[question.name] = msgspec.structs.replace(figures, labels={})
        detail[question.name] = {
            "labels": figures.labels,
            "confusion": confusion(marks),
            "by_aspect": _by_aspect(scheme, question, pairs, marks, resamples),
            "by_start": _by_start(starts, marks, resamples),
        }
        sheets[question.name] = marks, [pair.gold["start"] for pair in pairs]
    boundaries = None
    if sheet.starts:
        marks = sheet.boundary_marks()
        parts = {"all": measure(marks, resamples)} | _by_start(starts, marks, resamples)
        boundaries = {name: figures.labels[marking.BOUNDARY] for name, figures in parts.items()}
    summary = {name: getattr(entrant, name) for name in ("name", "kind", "about", "version", "number")} | {
        "reviews": sheet.reviews,
        "realigned": sum(not pair.same_span for pair in sheet.pairs),
        "questions": headlines,
        "boundaries": boundaries,
    }
    return Result(
        summary=msgspec.to_builtins(summary), detail=msgspec.to_builtins(detail), marks=marking.pack(sheets)
    )


def _sheet(evaluation: Evaluation, entrant: Entrant) -> tuple[Sheet, dict[str, list[int]]]:
    """Also gives the reviews' numbers by how their coders started. An erased review is passed over."""
    numbers = {gold_id: number for number, gold_id in enumerate(evaluation.gold_ids)}
    sheet, starts = Sheet(), dict[str, list[int]]()
    for chunk in chunks(numbers):
        golds = Gold.objects.filter(pk__in=chunk).order_by("review_id")
        rows = list(
            golds.values_list(
                "pk", "review", "clauses", "review__assisted", "review__batch__boundaries_locked"
            )
        )
        codings = dict(
            entrant.answers.filter(review__in=[row[1] for row in rows]).values_list("review", "clauses")
        )
        for gold_id, review_id, clauses, assisted, locked in rows:
            if coding := codings.get(review_id):
                sheet.add(
                    numbers[gold_id], clauses, coding, boundaries=entrant.kind in OWN_SPANS and not locked
                )
                starts.setdefault(STARTS[assisted], []).append(numbers[gold_id])
    return sheet, starts


def _by_start(starts: dict[str, list[int]], marks: Marks, resamples: Resamples) -> dict[str, Any]:
    parts = {
        name: marks.where(np.isin(marks.review, starts[name])) for name in STARTS.values() if name in starts
    }
    return {name: measure(part, resamples) for name, part in parts.items() if len(part.review)}


def _by_aspect(
    scheme: Scheme, question: Question, pairs: list[Pair], marks: Marks, resamples: Resamples
) -> dict[str, Any]:
    """Among the clauses of each gold aspect, as in the paper's Table 7."""
    aspect = scheme.answered_by("aspect")
    if aspect is None or aspect == question:
        return {}
    golds = np.array([pair.gold.get(aspect.name) for pair in pairs], object)
    parts = {value: marks.where(golds == value) for value in aspect.values}
    return {value: measure(part, resamples) for value, part in parts.items() if len(part.review)}


def compare_pairs(evaluation: Evaluation, results: list[Result]) -> None:
    """Fills in `against`. Two scorers are compared on the reviews that both answered."""
    resamples = resamples_of(len(evaluation.gold_ids))
    for result in results:
        result.against = {}
    for question in {name for result in results for name in result.summary["questions"]}:
        answering = [result for result in results if question in result.summary["questions"]]
        marks = [marking.unpack(bytes(result.marks or b""), question)[0] for result in answering]
        for (first, second), tests in _tests(marks, resamples).items():
            reverse = {name: test.reversed() for name, test in tests.items()}
            for one, other, found in ((first, second, tests), (second, first, reverse)):
                against = answering[one].against.setdefault(answering[other].name, {})
                against[question] = msgspec.to_builtins(found)


def _tests(marks: list[Marks], resamples: Resamples) -> dict[tuple[int, int], dict[str, Any]]:
    answered = [np.bincount(each.review, minlength=resamples.reviews) > 0 for each in marks]

    @cache
    def draws(index: int, shared: bytes) -> Draws:
        return Draws(marks[index].where(np.frombuffer(shared, bool)[marks[index].review]), resamples)

    return {
        (first, second): paired(draws(first, shared.tobytes()), draws(second, shared.tobytes()))
        for first, second in combinations(range(len(marks)), 2)
        if (shared := answered[first] & answered[second]).any()
    }
