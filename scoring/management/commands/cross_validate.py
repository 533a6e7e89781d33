from argparse import ArgumentParser
from pathlib import Path
from typing import Any

import msgspec
from django.core.management import BaseCommand

from annotation.errors import Refusal
from scoring.management.learners import NAMES, add_encoder_argument, options_for, read_gold, say, showing

NA_KYAING = ["svm1", "svm2", "paper"]


class Command(BaseCommand):
    help = "Compares scorers on a file of gold, by cross-validation and a t-test."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("file", metavar="FILE", type=Path, help="gold, as `export` writes it")
        about = f"{NAMES}, or a rule-set file; repeat it; {', '.join(NA_KYAING)} unless given"
        add("--scorer", metavar="NAME", action="append", help=about)
        add("--folds", metavar="N", type=int, default=10, help="10 unless given")
        add_encoder_argument(parser)
        add("--json", action="store_true", help="also gives intervals and each fold's figure")

    def handle(self, *args: Any, file: Path, folds: int, **options: Any) -> None:
        from scoring.evaluation.tables import as_text  # SciPy's statistics are slow to import
        from scoring.learners.protocol import cross_validate, t_tests
        from scoring.learning.tables import comparisons

        if folds < 2:
            raise Refusal("Cross-validation needs at least 2 folds.")
        scorers = options_for(options["scorer"] or NA_KYAING, options["encoder"])
        gold, results = read_gold(file), []
        for name, settings in scorers.items():
            with showing(name) as progress:
                found = cross_validate(name, gold, folds, progress, **settings)
            if not found:
                say(f"“{name}” answers none of the questions in {file.name}.")
            results += found
        if options["json"]:
            tests = [
                {"question": first.question, "scorers": [first.scorer, second.scorer], **test._asdict()}
                for first, second, test in t_tests(results)
            ]
            self.stdout.write(
                msgspec.json.encode({"folds": folds, "results": results, "tests": tests}).decode()
            )
        else:
            note = (
                f"{folds}-fold cross-validation, grouped by review. The t-tests are paired by fold. "
                "Intervals are 95%, from resampling whole reviews."
            )
            self.stdout.write(as_text(list(comparisons(results)), [note]))
