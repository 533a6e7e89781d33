"""What the two import commands share."""

import os
from argparse import ArgumentParser
from pathlib import Path

from annotation.imports import reports
from annotation.management.base import DatabaseCommand
from annotation.models import Import


class ImportCommand(DatabaseCommand):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("study", metavar="STUDY")
        parser.add_argument(
            "file", metavar="FILE", type=Path, help="CSV, TSV, Excel, ODS, JSON or JSON Lines"
        )
        parser.add_argument("--sheet", default="", help="of a workbook; guessed unless given")
        parser.add_argument(
            "--skipped", metavar="CSV", type=Path, help="save the skipped rows and their reasons"
        )

    @staticmethod
    def name_of(path: Path) -> str:
        """As text that a database takes, whatever the locale."""
        return os.fsencode(path.name).decode(errors="replace")

    def show(self, report: Import, skipped: Path | None) -> None:
        self.stdout.write(reports.as_text(report))
        if skipped:
            with skipped.open("wb") as file:
                file.writelines(reports.skipped_csv(report.by, report))
