"""A chart as a CSV table or an SVG picture. Each carries what a reader must know of its figures."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from typing import Any

from django.template.loader import render_to_string

from annotation.files.delimited import csv_lines
from scoring.models.patients import Digest
from scoring.patients.accuracy import accuracy_of
from scoring.patients.charts import DRUG_COLOURS, Bar, Chart
from scoring.patients.selection import Selection

CAUTION = "These are patients’ reports, not incidence rates."
INTERVALS = (
    "Intervals are 95% and allow for a review’s clauses going together, but not for the scorer’s errors."
)
INKS = {
    "grey": "#7d868b", "red": "#c4453f", "orange": "#cf7422", "yellow": "#a88a12", "green": "#2f8a52",
    "teal": "#178582", "blue": "#3570c4", "violet": "#8059c9", "pink": "#bd4488", "brown": "#8d6d53",
}  # fmt: skip
WIDTH, MARGIN, TITLES, FIGURES, NOTES = 1080, 28, 250, 160, 110  # in pixels, as are the next
TOP, LINE, GAP, NOTE_LINE = 124, 22, 12, 17
NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def notes(digest: Digest, drugs: Sequence[Selection]) -> list[str]:
    scored = any(drug.scored for drug in drugs)
    return [
        f"{CAUTION} {INTERVALS}",
        *(f"{drug.drug.title}: read from {drug.origin}." for drug in drugs),
        *([accuracy_of(digest).sentence] if scored else []),
        f"“{digest.study.name}”, as of {digest.created_at:%Y-%m-%d}."
        + (" These reviews are made up." if digest.study.is_demo else ""),
    ]


def as_csv(chart: Chart, remarks: list[str]) -> Iterator[bytes]:
    columns = ["drug", chart.heading.lower(), "what", chart.unit, "out of", "share", "low", "high"]
    rows = (
        [
            *(line.of.drug.title, row.title, column, share.number, share.out_of),
            *(round(float(each), 4) for each in (share.value, share.low, share.high)),
            *([line.note] if chart.has_notes else []),
            *(line.of.gold, line.of.scored, " ".join(remarks)),
        ]
        for row in chart.rows
        for line in row.lines
        for column, bar in zip(chart.columns, line.bars, strict=True)
        if (share := bar.share)
    )
    label = ["label"] if chart.has_notes else []
    return csv_lines([*columns, *label, "reviews from gold", "reviews from the scorer", "notes"], rows)


def as_svg(chart: Chart, drugs: Sequence[Selection], remarks: list[str]) -> str:
    step = (WIDTH - 2 * MARGIN - TITLES - (NOTES if chart.has_notes else 0)) // len(chart.columns)
    lefts = [MARGIN + TITLES + step * place for place in range(len(chart.columns))]
    track, height = max(step - FIGURES, 20), LINE * len(drugs) + GAP
    pixels = track / chart.scale
    rows: list[dict[str, Any]] = []
    for place, row in enumerate(chart.rows):
        top = TOP + place * height
        lines = [
            {
                "y": top + GAP // 2 + LINE * index,
                "note": line.note,
                "bars": [_drawn(bar, x, pixels) for x, bar in zip(lefts, line.bars, strict=True)],
            }
            for index, line in enumerate(row.lines)
        ]
        rows.append(
            {"y": top, "title": f"{row.title} (“{row.words}”)" if row.words else row.title, "lines": lines}
        )
    bottom = TOP + len(rows) * height + 2 * NOTE_LINE
    wrapped = [line for remark in remarks for line in textwrap.wrap(remark, 165)]
    context = {
        "chart": chart,
        "key": [(drug.drug.title, INKS[colour]) for drug, colour in zip(drugs, DRUG_COLOURS, strict=False)],
        "columns": zip(lefts, chart.columns, strict=True),
        "rows": rows,
        "track": track,
        "remarks": [(bottom + NOTE_LINE * place, line) for place, line in enumerate(wrapped)],
        "height": bottom + NOTE_LINE * len(wrapped) + GAP,
    }
    return NOT_IN_XML.sub("", render_to_string("patients/chart.svg", context))


def _drawn(bar: Bar, x: int, pixels: float) -> dict[str, Any]:
    share = bar.share
    ends = {"length": share.value, "low": share.low, "high": share.high} if share else {}
    lengths = {name: f"{end * pixels:.1f}" for name, end in ends.items()}
    return {"x": x, "share": share, "ink": INKS[bar.colour], **lengths}
