"""The papers' tables as plain text, for commands."""

from collections.abc import Iterator, Sequence
from typing import Any

from scoring.learners.protocol import Result, t_tests


def comparison(results: Sequence[Result]) -> Iterator[str]:
    for question in dict.fromkeys(result.question for result in results):
        mine = [result for result in results if result.question == question]
        rows = []
        for result in mine:
            whole = result.figures
            overall = whole.macro_precision, whole.macro_recall, whole.macro_f1, whole.accuracy
            rows.append([result.scorer, "(all)", *(_number(each.value) for each in overall)])
            for label, of in whole.labels.items():
                rows.append(
                    ["", label, *(_number(each.value) for each in (of.precision, of.recall, of.f1)), ""]
                )
        yield f"\n{question}: {mine[0].figures.clauses:,} clauses of {mine[0].figures.reviews:,} reviews"
        yield from _table(["Scorer", "Label", "Precision", "Recall", "F1", "Accuracy"], rows, names=2)
        tests = [
            [a.scorer, b.scorer, f"{test.difference:+.3f}", _number(test.t), _p(test.p), _p(test.corrected_p)]
            for a, b, test in t_tests(mine)
        ]
        if tests:
            yield ""
            yield from _table(["Scorer", "Against", "Difference", "t", "p", "Corrected p"], tests, names=2)


def coefficients(tables: Sequence[dict[str, Any]]) -> Iterator[str]:
    for table in tables:
        yield f"\n{table['question']} = {table['label']} (base rate {table['base_rate']:.3f})"
        rows = [
            [row["term"], *(_number(row[key]) for key in ("b", "standard_error", "wald")), "1", _p(row["p"])]
            for row in table["terms"]
        ]
        yield from _table(["Term", "B", "S.E.", "Wald", "df", "Sig."], rows, names=1)


def _number(value: float | None) -> str:
    return "undefined" if value is None else f"{value:.3f}"


def _p(value: float | None) -> str:
    return "< 0.001" if value is not None and value < 0.001 else _number(value)


def _table(heads: list[str], rows: list[list[str]], names: int) -> Iterator[str]:
    """The first few columns hold names, and the rest numbers."""
    widths = [max(map(len, column)) for column in zip(heads, *rows, strict=True)]
    for row in (heads, *rows):
        cells = (f"{cell:{'<' if at < names else '>'}{widths[at]}}" for at, cell in enumerate(row))
        yield "  ".join(cells).rstrip()
