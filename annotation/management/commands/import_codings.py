from argparse import ArgumentParser
from typing import Any

from annotation.files.reviews import open_reviews
from annotation.imports.codings import import_codings, import_codings_as_new_study
from annotation.imports.command import ImportCommand
from annotation.imports.reading import read_codings_file
from annotation.models import Study
from annotation.studies.actions import operator_of


class Command(ImportCommand):
    help = "Imports codings, and any review or study that they need."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--as-gold", action="store_true", help="take them as gold, not as coders' work")

    def handle(self, *args: Any, **options: Any) -> None:
        reading = read_codings_file(
            self.name_of(options["file"]), open_reviews(options["file"], options["sheet"])
        )
        name, as_gold = options["study"], options["as_gold"]
        if Study.objects.filter(name__iexact=name.strip()).exists():
            report = import_codings(operator_of(name), reading, as_gold=as_gold)
        else:
            report = import_codings_as_new_study(name, reading, as_gold=as_gold)
        self.show(report, options["skipped"])
