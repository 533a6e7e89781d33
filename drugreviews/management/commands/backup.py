import sys
from argparse import ArgumentParser
from contextlib import suppress
from pathlib import Path
from typing import Any
from zipfile import ZipFile, is_zipfile

from django.conf import settings
from django.db import OperationalError

from annotation.backups.archive import MANIFEST
from annotation.backups.making import back_up
from annotation.backups.restoring import has_data
from annotation.counting import counted
from annotation.errors import Refusal
from annotation.management.base import DatabaseCommand
from annotation.models import Study
from annotation.studies.actions import operator_in


class Command(DatabaseCommand):
    help = "Copies the whole installation into one file, while people work."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="FILE", type=Path)

    def handle(self, *, file: Path, **options: Any) -> None:
        if not file.parent.is_dir():
            raise Refusal(f"There is no folder “{file.parent}”.")
        if file.exists():
            if not is_backup(file):
                raise Refusal(
                    f"“{file}” exists and is not a backup, so it is not replaced. Choose another name."
                )
            if not has_data():
                raise Refusal(f"The installation in {settings.HOME} is empty, so “{file}” is not replaced.")
        with suppress(OperationalError):  # a full disk must not stop a backup to another
            for study in Study.objects.all():
                operator_in(study).log("backed up the installation")
        tables = back_up(file.resolve()).tables
        studies = counted(tables[Study._meta.db_table].rows, "study,studies")
        print(f"Backed up {studies} to {file}. It holds the reviews, so keep it private.", file=sys.stderr)


def is_backup(path: Path) -> bool:
    if not (path.is_file() and is_zipfile(path)):
        return False
    with ZipFile(path) as file:
        return MANIFEST in file.namelist()
