import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand

from annotation.backups.restoring import has_data, restore
from annotation.backups.upgrading import migrate
from annotation.counting import counted
from annotation.errors import Refusal
from annotation.models import Study
from drugreviews.processes import nothing_running


class Command(BaseCommand):
    help = "Brings a backup back, into SQLite or PostgreSQL."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="FILE", type=Path)
        parser.add_argument("--overwrite", action="store_true", help="replace all the data that is here")

    def handle(self, *, file: Path, overwrite: bool, **options: Any) -> None:
        if not file.is_file():
            raise Refusal(f"There is no file “{file}”.")
        if not overwrite and has_data():
            raise Refusal("This installation already has data. To replace all of it, add --overwrite.")
        with nothing_running():
            manifest = restore(file)
            migrate()
        studies = counted(Study.objects.count(), "study,studies")
        print(f"Restored {studies}, as of {manifest.made_at:%d %B %Y, %H:%M} UTC.", file=sys.stderr)
