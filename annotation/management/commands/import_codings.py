from argparse import ArgumentParser
from typing import Any, get_args

from annotation.files.spans import SHORT_GAP, Gaps, Overlaps
from annotation.imports.codings import import_codings, import_codings_as_new_study
from annotation.imports.command import ImportCommand
from annotation.imports.options import mapped
from annotation.models import Study
from annotation.studies.actions import operator_of


class Command(ImportCommand):
    help = (
        "Imports codings, and any review or study that they need: from a codings file, a coded spreadsheet, "
        "or an export of Label Studio, doccano or Prodigy."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--as-gold", action="store_true", help="take them as gold, not as coders' work")
        add = parser.add_argument_group("work done elsewhere").add_argument
        add(
            "--coder",
            default="",
            metavar="NAME",
            help="where the file names none; the file's name unless given",
        )
        add("--label-column", action="append", default=[], metavar="COLUMN", help="of a sheet; repeat it")
        add(
            "--map",
            action="append",
            default=[],
            metavar="THEIRS=OURS",
            help="as in efficacy=effectiveness, ADR=side_effects,negative, or junk= to leave it out",
        )
        add(
            "--gaps",
            choices=get_args(Gaps),
            default="",
            help=f"where a sentence, or over {SHORT_GAP} words, has no label: skip the coding (the default), "
            "join them to a neighbour, or label them with --gap-labels",
        )
        add("--gap-labels", default="", metavar="LABELS", help="such as overall,neutral")
        add(
            "--overlaps",
            choices=get_args(Overlaps),
            default="",
            help="skip the coding (the default), or split: shared words go to the span that starts later",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        name, as_gold = options["study"], options["as_gold"]
        operator = operator_of(name) if Study.objects.filter(name__iexact=name.strip()).exists() else None
        reading = self.read(
            options,
            operator.study.scheme if operator else None,
            kind="gold" if as_gold else "codings",
            label_columns=options["label_column"],
            labels=mapped(options["map"]),
            **{key: options[key] for key in ("coder", "gaps", "gap_labels", "overlaps")},
        )
        if operator:
            report = import_codings(operator, reading, as_gold=as_gold)
        else:
            report = import_codings_as_new_study(name, reading, as_gold=as_gold)
        self.show(report, options["skipped"])
