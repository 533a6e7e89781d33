"""What the two import commands share."""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotation.errors import Refusal
from annotation.files.arguments import add_file_arguments
from annotation.files.columns import ROLES
from annotation.files.sources import of_path
from annotation.imports import reports
from annotation.imports.fitting import read_file
from annotation.imports.options import Options
from annotation.imports.reading import Reading
from annotation.management.base import DatabaseCommand
from annotation.models import Import
from annotation.scheme import Scheme


class ImportCommand(DatabaseCommand):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("study", metavar="STUDY")
        add_file_arguments(parser)
        parser.add_argument(
            "--skipped", metavar="CSV", type=Path, help="save the skipped rows and their reasons"
        )
        group = parser.add_argument_group("columns", 'Guessed unless given. "" means that there is none.')
        group.add_argument("--text", metavar="COLUMN", action="append", help="repeat it for several sections")
        for role in ROLES:
            group.add_argument(f"--{role}", metavar="COLUMN")
        group.add_argument("--rating-scale", metavar="N", type=int, help="the highest rating possible")

    def read(self, given: dict[str, Any], scheme: Scheme | None, **more: Any) -> Reading:
        columns = {role: given[role] for role in ("text", *ROLES, "rating_scale") if given[role] is not None}
        how = {name: given[name] for name in ("sheet", "encoding", "paragraphs")}
        options, source = Options(columns=columns, **how, **more), of_path(given["file"])
        return read_file(source.name, options.open(source), options, scheme)

    def show(self, report: Import, skipped: Path | None) -> None:
        self.stdout.write(reports.as_text(report))
        if skipped:
            try:
                with skipped.open("wb") as file:
                    file.writelines(reports.skipped_csv(report.by, report))
            except OSError as error:
                raise Refusal(
                    f"The import is done, but {skipped} cannot be written: {error.strerror}."
                ) from None
