"""A methods paragraph and a table, ready to paste into a paper."""

from collections.abc import Iterator

from django.utils.text import get_text_list

from annotation.agreement import wording
from annotation.agreement.wording import Line
from annotation.files import markdown
from annotation.files.delimited import csv_lines
from annotation.models import Study
from annotation.stats.report import Report
from annotation.stats.resampling import Estimate

PART_TITLES = {"assisted": "With suggestions", "unassisted": "Without suggestions"}
LATEX = str.maketrans(
    {character: "\\" + character for character in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "[": "{[}", "]": "{]}"}
    | {"α": r"$\alpha$", "κ": r"$\kappa$", "−": "$-$"}
)


class Paper:
    """Takes `figures.full_report` or `figures.headline`."""

    def __init__(self, study: Study, report: Report) -> None:
        self.study, self.report = study, report
        self.titles = {question.name: question.title for question in study.scheme.questions}
        self.parts = {"All reviews": report} | {
            title: part
            for name, title in PART_TITLES.items()
            if (part := report[name]) and part["reviews"] < report["reviews"]
        }

    def paragraph(self) -> str:
        if not self.report["reviews"]:
            return "No review was coded independently by two coders, so agreement was not measured."
        return " ".join(self._sentences())

    def sections(self) -> list[tuple[str, list[tuple[Line, ...]]]]:
        """For each question and for boundaries, a row for each statistic, with a line for each part."""
        tables = [wording.tables(part, self.titles) for part in self.parts.values()]
        return [
            (same[0][0], list(zip(*(lines for _, lines in same), strict=True)))
            for same in zip(*tables, strict=True)
        ]

    def markdown(self) -> str:
        head, *rows = self._grid()
        return f"{markdown.escaped(self.paragraph())}\n\n{markdown.table(head, rows)}\n"

    def latex(self) -> str:
        head, *rows = (" & ".join(cell.translate(LATEX) for cell in row) + r" \\" for row in self._grid())
        return "\n".join(
            [
                self.paragraph().translate(LATEX),
                "",
                r"% Needs \usepackage{graphicx}",
                r"\begin{table}",
                r"\caption{Agreement between coders, with 95\% confidence intervals.}",
                r"\resizebox{\linewidth}{!}{\begin{tabular}{" + "l" * (2 + len(self.parts)) + "}",
                *[r"\hline", head, r"\hline", *rows, r"\hline"],
                r"\end{tabular}}",
                r"\end{table}",
                "",
            ]
        )

    def csv(self) -> Iterator[bytes]:
        rows = (
            [title, line.statistic.title, part, each.value, each.low, each.high, each.n, each.reason]
            for title, section in self.sections()
            for row in section
            for part, line in zip(self.parts, row, strict=True)
            for each in [line.estimate]
        )
        return csv_lines(["question", "statistic", "reviews", "value", "low", "high", "n", "note"], rows)

    def _grid(self) -> Iterator[list[str]]:
        yield ["Question", "Statistic", *self.parts]
        for title, section in self.sections():
            for row in section:
                yield [" ".join(title.split()), row[0].statistic.title, *map(_cell, row)]

    def _sentences(self) -> Iterator[str]:
        report, unit, boundaries = self.report, self.study.scheme.unit, self.report["boundaries"]
        if self.study.is_demo:
            yield "These reviews and coders are made up."
        each = get_text_list(list(map(str, report["coders_per_review"])), "or")
        if report["coders_per_review"] != [report["coders"]]:
            each += f" of {report['coders']}"
        asked = get_text_list([title.lower() for title in self.titles.values()], "and")
        yield (
            f"Each of {_reviews(report['reviews'])} was coded by {each} coders, who "
            f"divided it into {unit}s and labelled each for {asked}. Agreement was measured on their "
            "independent codings, before any adjudication."
        )
        if left_out := report["model_chosen_reviews"]:
            yield f"A further {_reviews(left_out)} that a model had selected for coding did not count."
        yield (
            f"For {unit} boundaries, F1 was {_figure(boundaries['f1'])} and Krippendorff's α over word gaps "
            f"was {_figure(boundaries['alpha'])}. Labels were compared on the {unit}s that at least two "
            f"coders had delimited identically (n = {report['identical_clauses']:,}), which covered "
            f"{wording.value(boundaries['coverage'], is_share=True)} of the text."
        )
        if locked := report["locked_reviews"]:
            yield f"The boundary figures leave out {_reviews(locked)} whose boundaries were fixed."
        mean = "mean pairwise " if report["coders"] > 2 else ""
        for name, figures in report["questions"].items():
            level = wording.LEVEL_NAMES[figures["level"]]
            yield (
                f"For {self.titles[name].lower()}, Krippendorff's α ({level}) "
                f"was {_figure(figures['alpha'])}, {mean}Cohen's κ was {_figure(figures['cohen_kappa'])} "
                f"and {mean}raw agreement was {_figure(figures['percent'], is_share=True)}."
            )
            if unitizing := figures.get("unitizing_alpha"):
                yield f"Over all the text, its unitizing α was {_figure(unitizing)}."
        yield from self._on_suggestions()
        yield (
            f"Confidence intervals are percentiles of {report['resamples']:,} bootstrap resamples of whole "
            f"reviews (seed {report['seed']})."
        )

    def _on_suggestions(self) -> Iterator[str]:
        suggested = self.study.scheme.answered_by("aspect")
        starts = {
            "assisted": "a machine's suggested boundaries"
            + (f" and {suggested.title.lower()}" if suggested else ""),
            "unassisted": "plain sentences with no suggested labels",
        }
        for name, start in starts.items():
            if not (part := self.report[name]):
                continue
            if part["reviews"] == self.report["reviews"]:
                yield f"Coders always started from {start}."
                continue
            alphas = [
                f"{_figure(each['alpha'])} for {self.titles[q].lower()}"
                for q, each in part["questions"].items()
            ]
            yield (
                f"In {_reviews(part['reviews'])}, coders started from {start}; there, α was "
                f"{get_text_list(alphas, 'and')}, and boundary F1 was {_figure(part['boundaries']['f1'])}."
            )
        if imported := self.report["imported_reviews"]:
            yield f"The codings of {_reviews(imported)} were made elsewhere and imported."


def _reviews(count: int) -> str:
    return f"{count:,} review{'s' * (count != 1)}"


def _figure(estimate: Estimate, is_share: bool = False) -> str:
    if estimate.value is None:
        return "undefined"
    interval = wording.interval(estimate, is_share)
    return wording.value(estimate, is_share) + (f" (95% CI {interval})" if interval else "")


def _cell(line: Line) -> str:
    return f"{line.value}{f' ({line.interval})' if line.interval else ''}, n = {line.estimate.n:,}"
