"""An evaluation's tables, to paste into a paper or to open in a spreadsheet."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Any, NamedTuple

import msgspec

from annotation.agreement import wording
from annotation.agreement.paper import LATEX
from annotation.files import markdown
from annotation.files.delimited import csv_lines
from annotation.scheme import Scheme
from annotation.stats.resampling import Estimate

Report = dict[str, Any]
Cell = str | int | float | Estimate | None

OVERALL = {
    "accuracy": "Accuracy",
    "macro_precision": "Macro precision",
    "macro_recall": "Macro recall",
    "macro_f1": "Macro F1",
}
BY_LABEL = {"precision": "Precision", "recall": "Recall", "f1": "F1"}
PARTS = {
    "all": "All reviews",
    "assisted": "Coded with suggestions",
    "unassisted": "Coded without suggestions",
    "coded_elsewhere": "Coded elsewhere",
}


class Table(NamedTuple):
    title: str
    keys: list[str]  # the headings of the columns that name a row
    measures: list[str]
    rows: list[list[Cell]]

    def grid(self) -> list[list[str]]:
        return [self.keys + self.measures, *([_written(cell) for cell in row] for row in self.rows)]


def comparison(report: Report, scheme: Scheme) -> Iterator[Table]:
    """A table for each question that some scorer answers, and one for boundaries."""
    for question in scheme.questions:
        rows = [[name, *_overall(figures)] for name, figures in _answering(report, question.name)]
        if rows:
            yield Table(question.title, ["Scorer"], ["Clauses", *OVERALL.values()], rows)
    rows = [
        [scorer["name"], title, *_of_label(scorer["boundaries"][part])]
        for scorer in report["scorers"]
        for part, title in boundary_parts(scorer)
    ]
    if rows:
        yield Table("Boundaries", ["Scorer", "Reviews"], ["In gold", *BY_LABEL.values()], rows)


def boundary_parts(scorer: Report) -> list[tuple[str, str]]:
    """Where all reviews were coded in one way, that way's title says more than “all”."""
    parts = [(part, title) for part, title in PARTS.items() if part in (scorer["boundaries"] or {})]
    return parts[1:] if len(parts) == 2 else parts


def paired_tests(report: Report, scheme: Scheme) -> Iterator[Table]:
    for question in scheme.questions:
        rows: list[list[Cell]] = []
        for first, second in combinations(report["scorers"], 2):
            if tests := first["against"].get(second["name"], {}).get(question.name):
                accuracy, f1 = tests["accuracy"], tests["macro_f1"]
                figures = [_estimate(accuracy["change"]), accuracy["p"], _estimate(f1["change"]), f1["p"]]
                rows.append([first["name"], second["name"], *figures])
        if rows:
            measures = ["Gain in accuracy", "p for accuracy", "Gain in macro F1", "p for macro F1"]
            yield Table(f"{question.title}: paired bootstrap tests", ["Scorer", "Against"], measures, rows)


def breakdowns(report: Report, scheme: Scheme) -> Iterator[Table]:
    aspect = scheme.answered_by("aspect")
    aspects = {label.value: label.name for label in aspect.labels} if aspect else {}
    for question in scheme.questions:
        answering, names = (
            _answering(report, question.name),
            {each.value: each.name for each in question.labels},
        )
        for key, by, titles, cells, measures in (
            ("labels", "Label", names, _of_label, BY_LABEL),
            ("by_aspect", aspect.title if aspect else "", aspects, _overall, OVERALL),
            ("by_start", "Kind of coding", PARTS, _overall, OVERALL),
        ):
            rows = [
                [name, title, *cells(figures[key][value])]
                for name, figures in answering
                for value, title in titles.items()
                if value in figures[key]
            ]
            if rows:
                yield Table(
                    f"{question.title} by {by.lower()}", ["Scorer", by], ["Clauses", *measures.values()], rows
                )


def confusions(report: Report, scheme: Scheme) -> Iterator[Table]:
    for question in scheme.questions:
        names = [*(label.name for label in question.labels), "No label"]
        rows: list[list[Cell]] = [
            [scorer, name, *counts]
            for scorer, figures in _answering(report, question.name)
            for name, counts in zip(names, figures["confusion"], strict=True)
            if any(counts)
        ]
        if rows:
            yield Table(f"{question.title}: confusion matrices", ["Scorer", "Gold"], names, rows)


def all_tables(report: Report, scheme: Scheme) -> list[Table]:
    versions: list[list[Cell]] = [
        [each["name"], each["version"], each["about"]] for each in report["scorers"]
    ]
    return [
        *(
            table
            for make in (comparison, paired_tests, breakdowns, confusions)
            for table in make(report, scheme)
        ),
        Table("Scorers", ["Scorer"], ["Version", "About"], versions),
    ]


def _answering(report: Report, question: str) -> list[tuple[str, Report]]:
    return [
        (each["name"], each["questions"][question])
        for each in report["scorers"]
        if question in each["questions"]
    ]


def _overall(figures: Report) -> list[Cell]:
    return [figures["clauses"], *(_estimate(figures[name]) for name in OVERALL)]


def _of_label(figures: Report) -> list[Cell]:
    return [figures["gold"], *(_estimate(figures[name]) for name in BY_LABEL)]


def _estimate(figure: Report) -> Estimate:
    return msgspec.convert(figure, Estimate)


def _written(cell: Cell) -> str:
    if isinstance(cell, Estimate):
        if cell.value is None:
            return "–"
        interval = wording.interval(cell)
        return wording.value(cell) + (f" ({interval})" if interval else "")
    if isinstance(cell, float):
        return "< 0.001" if 0 < cell < 0.0005 else f"{cell:z.3f}"  # a p is never zero
    return "–" if cell is None else f"{cell:,}" if isinstance(cell, int) else " ".join(cell.split())


def as_text(tables: list[Table], notes: list[str]) -> str:
    blocks = []
    for table in tables:
        grid = table.grid()
        widths = [max(map(len, column)) for column in zip(*grid, strict=True)]
        lines = ("  ".join(map(str.ljust, row, widths)).rstrip() for row in grid)
        blocks.append("\n".join([table.title, *lines]))
    return "\n\n".join([*blocks, "\n".join(notes)])


def as_markdown(tables: list[Table], notes: list[str]) -> str:
    blocks = [markdown.escaped(" ".join(notes))]
    for table in tables:
        head, *rows = table.grid()
        blocks += [f"## {markdown.escaped(table.title)}", markdown.table(head, rows)]
    return "\n\n".join(blocks) + "\n"


def as_latex(tables: list[Table], notes: list[str]) -> str:
    lines = [r"% Needs \usepackage{graphicx}.", " ".join(notes).translate(LATEX)]
    for table in tables:
        # The braces keep a name that begins with [ or * from being read as part of the line break before it.
        head, *rows = (
            "{}" + " & ".join(cell.translate(LATEX) for cell in row) + r" \\" for row in table.grid()
        )
        lines += [
            *["", r"\begin{table}", rf"\caption{{{' '.join(table.title.split()).translate(LATEX)}}}"],
            r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
            r"\begin{tabular}{" + "l" * len(table.keys + table.measures) + "}",
            *[r"\hline", head, r"\hline", *rows, r"\hline", r"\end{tabular}}", r"\end{table}"],
        ]
    return "\n".join(lines) + "\n"


def as_csv(tables: list[Table], notes: list[str]) -> Iterator[bytes]:
    """A row for each figure, unrounded."""

    def rows() -> Iterator[Sequence[object]]:
        for table in tables:
            for row in table.rows:
                scorer, part = [*row[: len(table.keys)], ""][:2]
                for measure, cell in zip(table.measures, row[len(table.keys) :], strict=True):
                    figures = (
                        [cell.value, cell.low, cell.high]
                        if isinstance(cell, Estimate)
                        else [cell, None, None]
                    )
                    yield [table.title, scorer, part, measure, *figures]
        yield from (["Notes", "", "", "", note, None, None] for note in notes)

    return csv_lines(["table", "scorer", "row", "measure", "value", "low", "high"], rows())
