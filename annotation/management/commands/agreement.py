from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand

from annotation.agreement import wording
from annotation.agreement.from_codings import CodingsFiles
from annotation.agreement.from_tables import CODER, UNIT, UnitTables
from annotation.errors import Refusal
from annotation.files import names
from annotation.files.arguments import add_reading_arguments
from annotation.files.reviews import gathered
from annotation.files.rows import Table
from annotation.files.tables import open_table
from annotation.scheme import POLARITIES
from annotation.stats.report import Report, as_json
from annotation.stats.resampling import RESAMPLES
from annotation.stats.scales import LEVELS, NUMBER


class Command(BaseCommand):
    help = "Measure how well coders agree, from codings files or a table of units."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "files",
            nargs="+",
            type=Path,
            metavar="FILE",
            help="codings, or a table with the columns unit, coder and one for each question",
        )
        add_reading_arguments(parser)
        parser.add_argument("--json", action="store_true", help="print every figure as JSON")
        parser.add_argument(
            "--level", type=str.lower, choices=LEVELS, default="nominal", help="alpha's level of measurement"
        )

    def handle(self, *, files: list[Path], json: bool, level: str, **options: Any) -> None:
        source = read(files, options["sheet"], options["encoding"])
        report = source.report(level)
        for note in [*source.notes, *notes_on_level(report, level)]:
            self.stderr.write(note, str)
        self.stdout.write(as_json(report) if json else "\n".join(as_text(report)))


def read(paths: list[Path], sheet: str, encoding: str) -> CodingsFiles | UnitTables:
    source = None
    for path in paths:
        with naming(path):
            table = open_table(path, sheet, encoding)
            if not is_of_units(table):
                table = gathered(table, coded=True)
            kind = CodingsFiles if names.find(table.columns, "clauses") else UnitTables
            source = source or kind()
            if not isinstance(source, kind):
                raise Refusal("Give either codings files, which have clauses, or tables of units, not both.")
            source.read(path, table)
            source.notes += [f"{path}: {note}" for note in table.notes]
    assert source  # argparse asks for at least one file
    return source


def is_of_units(table: Table) -> bool:
    """Units have ids. Any words beside them are for the reader, and need not be a review's clauses."""
    has_offsets = names.find(table.columns, "start") and names.find(table.columns, "end")
    if has_offsets or names.find(table.columns, "clauses", "annotationid"):
        return False
    has_words = names.find(table.columns, *names.CLAUSE)
    unit = names.find(table.columns, *UNIT)
    return bool(unit and names.find(table.columns, *CODER) and not (has_words and names.plain(unit) == "id"))


@contextmanager
def naming(path: Path) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        raise refusal if str(refusal).startswith(f"{path} ") else Refusal(f"{path}: {refusal}") from None


def notes_on_level(report: Report, level: str) -> list[str]:
    """Refuses a level that suits no question."""
    needs = "numbers of zero or more" if level == "ratio" else "numbers, or negative, neutral and positive"
    unsuited = {
        name: f"{level} level needs labels that are {needs}; “{name}” has {_odd_label(question)}."
        for name, question in report["questions"].items()
        if question["level"] != level
    }
    if unsuited and len(unsuited) == len(report["questions"]):
        raise Refusal(f"The {next(iter(unsuited.values()))}")
    return [f"Alpha for “{name}” is nominal. The {reason}" for name, reason in unsuited.items()]


def _odd_label(question: Report) -> str:
    odd = (label for label in question["labels"] if label not in POLARITIES and not NUMBER.fullmatch(label))
    return next((f"“{label}”" for label in odd), "others")


def as_text(report: Report) -> Iterator[str]:
    resampled = "reviews" if "reviews" in report else "units"
    yield f"Coders: {report['coders']:,}. {resampled.capitalize()}: {report[resampled]:,}."
    yield f"The 95% intervals are from {RESAMPLES:,} resamples of the {resampled}."
    questions = {
        name: {key: each for key, each in figures.items() if not key.startswith("alpha_")}
        | {f"alpha_{figures['level']}": figures["alpha"]}
        for name, figures in report["questions"].items()
    }
    for title, lines in wording.tables(report | {"questions": questions}, {}):
        yield f"\n{title:<35}{'Value':>10}  {'95% interval':<18}{'n':>9}"
        for line in lines:
            yield f"  {line.statistic.title:<33}{line.value:>10}  {line.interval:<18}{line.estimate.n:>9,}"
            if why := wording.why_undefined(line.estimate):
                yield f"    ({why})"
        if title in questions and (caveat := wording.caveat(report["questions"][title])):
            yield f"  {caveat}"
