from argparse import ArgumentParser
from typing import Any

from annotation import presets
from annotation.imports.command import ImportCommand
from annotation.imports.reviews import import_reviews
from annotation.studies.actions import operator_of


class Command(ImportCommand):
    help = "Imports reviews, and creates the study if it is new."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--no-queue", action="store_true", help="do not queue them for coding")

    def handle(self, *args: Any, **options: Any) -> None:
        reading = self.read(options, None)
        operator = operator_of(options["study"], create_with=presets.DEFAULT)
        report = import_reviews(operator, reading, queue_for_coding=not options["no_queue"])
        self.show(report, options["skipped"])
