import sys
from argparse import ArgumentParser
from collections import Counter
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand
from tqdm import tqdm

from annotation.errors import Refusal
from annotation.files.codings import json_lines, read_coded_rows, to_json
from annotation.files.columns import guess_columns
from annotation.files.reviews import Record, open_reviews, read_rows
from scoring.analysis import Analysis
from scoring.scorers import DEFAULT, SCORERS, get_scorer

REVIEWS_PER_PROCESS = 100  # fewer are done before another process would pay
MOST_PROCESSES = 8


class Command(BaseCommand):
    help = "Splits, tags and scores the reviews in a file, with no study."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("file", metavar="FILE", type=Path, help="CSV, TSV, Excel, ODS, JSON or JSON Lines")
        add("--keep-clauses", action="store_true", help="label the file's own clauses afresh")
        add("--scorer", metavar="NAME", default=DEFAULT, help=f"{', '.join(SCORERS)}; {DEFAULT} unless given")
        add("--explain", action="store_true", help="add each score's trace, and the medical terms")
        add("--text", metavar="COLUMN", action="append", help="guessed unless given; repeat it for sections")
        add("--sheet", default="", help="of a workbook; guessed unless given")

    def handle(self, *args: Any, file: Path, keep_clauses: bool, explain: bool, **options: Any) -> None:
        from joblib import cpu_count  # it knows a container's quota, but is slow to import

        scorer = get_scorer(options["scorer"])
        table = open_reviews(file, options["sheet"])
        columns = guess_columns(table, {"text": options["text"] or ()})
        read = partial(read_coded_rows, file_name=file.name) if keep_clauses else read_rows

        def reviews() -> Iterator[Record]:
            return (review for _, review in read(table, columns) if isinstance(review, Record))

        # Reading the file once beforehand gives the bar its end, and refuses a bad row before any output.
        total = 0
        notes: Counter[str] = Counter()
        for review in reviews():
            total += 1
            notes.update(review.notes)
            if keep_clauses and not review.clauses:
                notes["There are no clauses to keep, so the review is split as usual"] += 1
        if not total:
            raise Refusal(f"{file.name} holds no review text.")
        say = partial(print, file=sys.stderr)
        say(columns.describe(), *table.notes)
        for note, count in notes.items():
            say(f"{note} ({count:,} of {total:,}).")

        processes = max(1, min(cpu_count(), MOST_PROCESSES, total // REVIEWS_PER_PROCESS))
        codings = Analysis(options["scorer"], keep_clauses, explain).run(reviews(), processes)
        clauses = failures = 0
        pause = 0.1 if sys.stderr.isatty() else 10  # a log file keeps every redrawing of the bar
        for coding in tqdm(codings, total=total, unit=" reviews", mininterval=pause):
            sys.stdout.buffer.writelines(json_lines([to_json(coding)]))
            clauses += len(coding.clauses or [])
            failures += sum(clause["polarity"] is None for clause in coding.clauses or [])
        sys.stdout.flush()
        say(f"Clauses scored by {scorer.name}, with the lexicon {scorer.lexicon}: {clauses - failures:,}.")
        if failures:
            say(f"Clauses that failed: {failures:,}. They have no polarity, and the cause is in their meta.")
