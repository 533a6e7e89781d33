from argparse import ArgumentParser
from typing import Any

from annotation import presets
from annotation.files.columns import ROLES, guess_columns
from annotation.files.reviews import open_reviews
from annotation.imports.command import ImportCommand
from annotation.imports.reading import read_review_file
from annotation.imports.reviews import import_reviews
from annotation.studies.actions import operator_of


class Command(ImportCommand):
    help = "Imports reviews, and creates the study if it is new."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--no-queue", action="store_true", help="do not queue them for coding")
        group = parser.add_argument_group("columns", 'Guessed unless given. "" means that there is none.')
        group.add_argument("--text", metavar="COLUMN", action="append", help="repeat it for several sections")
        for role in ROLES:
            group.add_argument(f"--{role}", metavar="COLUMN")
        group.add_argument("--rating-scale", metavar="N", type=int, help="the highest rating possible")

    def handle(self, *args: Any, **options: Any) -> None:
        table = open_reviews(options["file"], options["sheet"])
        chosen = {
            role: options[role] for role in ("text", *ROLES, "rating_scale") if options[role] is not None
        }
        reading = read_review_file(self.name_of(options["file"]), table, guess_columns(table, chosen))
        operator = operator_of(options["study"], create_with=presets.DEFAULT)
        self.show(
            import_reviews(operator, reading, queue_for_coding=not options["no_queue"]), options["skipped"]
        )
