import sys
from argparse import ArgumentParser
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from annotation.exports.formats import FORMATS, export
from annotation.exports.snapshots import What, awaiting_adjudication, take
from annotation.management.base import DatabaseCommand
from annotation.studies.actions import operator_of


class Command(DatabaseCommand):
    help = "Writes a study's gold, codings or reviews."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("study", metavar="STUDY")
        parser.add_argument("--what", choices=What.values, default=What.GOLD)
        parser.add_argument("--format", choices=FORMATS, help="by the ending of FILE, or else jsonl")
        parser.add_argument("-o", "--output", metavar="FILE", type=Path, help="standard output by default")

    def handle(self, *args: Any, **options: Any) -> None:
        operator, output = operator_of(options["study"]), options["output"]
        ending = output.suffix.lower().lstrip(".") if output else ""
        format = options["format"] or (ending if ending in FORMATS else "jsonl")
        snapshot = take(operator.study, What(options["what"]))
        content = export(operator, snapshot, format)  # first, so that a refusal leaves FILE as it was
        with output.open("wb") if output and str(output) != "-" else nullcontext(sys.stdout.buffer) as file:
            file.writelines(content)
            file.flush()
        message = f"Exported {snapshot.what}: {len(snapshot.ids):,}."
        if snapshot.what != What.REVIEWS:
            message += (
                f" Coded reviews that still await adjudication: {awaiting_adjudication(operator.study):,}."
            )
        print(message, file=sys.stderr)
