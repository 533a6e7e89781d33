"""A methods paragraph and a table, ready to paste into a paper."""

from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter

from django.utils.text import get_text_list

from annotation.agreement import wording
from annotation.agreement.wording import Line
from annotation.counting import counted
from annotation.files import markdown
from annotation.files.delimited import csv_lines
from annotation.models import Study
from annotation.stats.report import Report
from annotation.stats.resampling import Estimate

PART_TITLES = {"assisted": "With suggestions", "unassisted": "Without suggestions"}
# Signs of statistics and medicine at which pdfLaTeX stops.
MATHS = {"α": "alpha", "β": "beta", "γ": "gamma", "δ": "delta", "κ": "kappa", "μ": "mu", "≤": "le", "≥": "ge"}
LATEX = str.maketrans(
    {character: "\\" + character for character in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}"}
    | {character: rf"\ensuremath{{\{name}}}" for character, name in MATHS.items()}
    | {"−": "$-$", "`": r"\textasciigrave{}"}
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
        (_, *head), *body = ([cell.translate(LATEX) for cell in row] for row in self._grid())
        rows = []
        # A question heads its rows, since a column for it would shrink the table past reading.
        for title, section in groupby(body, itemgetter(0)):
            rows += [r"\hline", rf"\multicolumn{{{len(head)}}}{{l}}{{\textbf{{{title}}}}} \\"]
            rows += [" & ".join(cells) + r" \\" for _, *cells in section]
        return "\n".join(
            [
                self.paragraph().translate(LATEX),
                "",
                r"% Needs \usepackage{graphicx}. Titles in other scripts need LuaLaTeX and a font.",
                r"\begin{table}",
                r"\caption{Agreement between coders, with 95\% confidence intervals.}",
                r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
                r"\begin{tabular}{" + "l" * len(head) + "}",
                *[r"\hline", " & ".join(head) + r" \\", *rows, r"\hline"],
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
        report, unit = self.report, self.study.scheme.unit
        if self.study.is_demo:
            yield "These reviews and coders are made up."
        subject = "One review" if report["reviews"] == 1 else f"Each of {report['reviews']:,} reviews"
        each = get_text_list(list(map(str, report["coders_per_review"])), "or")
        if report["coders_per_review"] != [report["coders"]]:
            each += f" of {report['coders']}"
        all_locked = report["locked_reviews"] == report["reviews"]
        work = f"labelled its fixed {unit}s" if all_locked else f"split it into {unit}s and labelled each"
        asked = get_text_list([title.lower() for title in self.titles.values()], "and")
        yield (
            f"{subject} was coded by {each} coders, who {work} for {asked}. Agreement was measured on "
            "their independent codings, before any adjudication."
        )
        if left_out := report["model_chosen_reviews"]:
            yield f"The figures leave out {counted(left_out, 'review')} that a model had selected for coding."
        if not all_locked:
            yield from self._on_boundaries()
        for name, figures in report["questions"].items():
            yield from self._on_question(self.titles[name].lower(), figures)
        yield from self._on_suggestions()
        if report["reviews"] > 1:
            yield (
                f"Confidence intervals are percentiles of {report['resamples']:,} bootstrap resamples of "
                f"whole reviews (seed {report['seed']})."
            )
            if report["reviews"] < wording.FEW_REVIEWS:
                yield "With so few reviews, they are likely to be too narrow."

    def _on_boundaries(self) -> Iterator[str]:
        report, unit, boundaries = self.report, self.study.scheme.unit, self.report["boundaries"]
        if boundaries["f1"].value is None:
            yield f"Agreement on {unit} boundaries was {_figure(boundaries['f1'])}."
        else:
            yield (
                f"For {unit} boundaries, F1 was {_figure(boundaries['f1'])} and Krippendorff's α over word "
                f"gaps was {_figure(boundaries['alpha'])}."
            )
        if locked := report["locked_reviews"]:
            yield f"That leaves out {counted(locked, 'review')} whose boundaries were fixed."
        yield (
            f"Labels were compared on the {unit}s that at least two coders had delimited identically, "
            f"which covered {wording.value(boundaries['coverage'], is_share=True)} of the text."
        )

    def _on_question(self, title: str, figures: Report) -> Iterator[str]:
        alpha, mean = figures["alpha"], "mean pairwise " if self.report["coders"] > 2 else ""
        # Alpha gives part credit at these levels; kappa and raw agreement give none.
        strictly = {"ordinal": " (unweighted)", "masi": " (on whole sets of labels)"}.get(
            figures["level"], ""
        )
        raw = f"{mean}raw agreement was {_figure(figures['percent'], is_share=True)}"
        if not alpha.n:
            yield f"For {title}, no {self.study.scheme.unit} had labels from two coders."
        elif alpha.value is None:
            yield f"For {title}, {raw}, and α and κ were {_figure(alpha)}; n = {alpha.n:,}."
        else:
            yield (
                f"For {title}, Krippendorff's α ({wording.LEVEL_NAMES[figures['level']]}) "
                f"was {_figure(alpha)}, {mean}Cohen's κ{strictly} was {_figure(figures['cohen_kappa'])} "
                f"and {raw}; n = {alpha.n:,}."
            )
        # It is there for the clauses that the others leave out. With none left out, it could only flatter.
        if self.report["unmatched_clauses"] and (unitizing := figures.get("unitizing_alpha")) and unitizing.n:
            yield f"Unitizing α, for spans and labels together over all the text, was {_figure(unitizing)}."

    def _on_suggestions(self) -> Iterator[str]:
        imported = self.report["imported_reviews"]
        if self.study.scheme.unit == "sentence" and imported < self.report["reviews"]:
            yield "Coders started from automatically split sentences."
        suggested = self.study.scheme.answered_by("aspect")
        starts = {
            "assisted": "a machine's suggested boundaries"
            + (f" and {suggested.title.lower()}" if suggested else ""),
            "unassisted": "automatically split sentences with no suggested labels",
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
                f"In {counted(part['reviews'], 'review')}, coders started from {start}; there, α was "
                f"{get_text_list(alphas, 'and')}, and boundary F1 was {_figure(part['boundaries']['f1'])}."
            )
        if imported:
            yield f"The codings of {counted(imported, 'review')} were made elsewhere and imported."


def _figure(estimate: Estimate, is_share: bool = False) -> str:
    if estimate.value is None:
        why = wording.why_undefined(estimate)
        return f"undefined ({why})" if why else "not measured"
    interval = wording.interval(estimate, is_share)
    return wording.value(estimate, is_share) + (f" (95% CI {interval})" if interval else "")


def _cell(line: Line) -> str:
    return f"{line.value}{f' ({line.beside})' if line.beside else ''}, n = {line.estimate.n:,}"
