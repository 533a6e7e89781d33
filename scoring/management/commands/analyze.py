import sys
from argparse import ArgumentParser
from collections import Counter
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand

from annotation.errors import Refusal
from annotation.files.arguments import add_file_arguments, opened
from annotation.files.codings import json_lines, read_coded_rows, to_json
from annotation.files.columns import guess_columns
from annotation.files.reviews import Record, read_rows
from scoring.analysis import Analysis
from scoring.language.sentences import sentence_starts
from scoring.learners.catalogue import LEARNERS
from scoring.learners.model import Model, train
from scoring.management.learners import NAMES, add_encoder_argument, bar, options_for, read_gold, say, showing
from scoring.scorers import DEFAULT

REVIEWS_PER_PROCESS = 100  # fewer are done before another process would pay
MOST_PROCESSES = 8
ALONE = 0.8  # where this share of the reviews is one clause long, a model should not lean on context
MODEL_SUFFIX = ".safetensors"


class Command(BaseCommand):
    help = "Splits, tags and scores the reviews in a file, with no study."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_file_arguments(parser)
        add = parser.add_argument
        add("--keep-clauses", action="store_true", help="label the file's own clauses afresh")
        about = f"{NAMES}, or the file of a rule set or a saved model; {DEFAULT} unless given"
        add("--scorer", metavar="NAME", default=DEFAULT, help=about)
        add("--train", metavar="FILE", type=Path, help="the codings that a learned scorer learns from")
        add_encoder_argument(parser)
        add("--save-model", metavar=f"FILE{MODEL_SUFFIX}", type=Path, help="keep the model, for --scorer")
        add("--explain", action="store_true", help="add each score's trace or chances, and the medical terms")
        add("--text", metavar="COLUMN", action="append", help="guessed unless given; repeat it for sections")

    def handle(self, *args: Any, keep_clauses: bool, explain: bool, **options: Any) -> None:
        from joblib import cpu_count  # it knows a container's quota, but is slow to import

        _check_scorer(options)
        name = Path(options["file"]).name
        table = opened(options, coded=keep_clauses)
        columns = guess_columns(table, {"text": options["text"] or ()})
        read = partial(read_coded_rows, file_name=name) if keep_clauses else read_rows

        def reviews() -> Iterator[Record]:
            return (review for _, review in read(table, columns) if isinstance(review, Record))

        # Reading the file once beforehand gives the bar its end, and refuses a bad row before any output.
        total = single = 0
        notes: Counter[str] = Counter()
        for review in reviews():
            total += 1
            notes.update(review.notes)
            if keep_clauses and not review.clauses:
                cause = f": {review.uncoded}" if review.uncoded else ""
                notes[f"There are no clauses to keep, so the review is split as usual{cause}"] += 1
            single += bool(options["train"]) and _is_one_unit(review, keep_clauses)
        if not total:
            raise Refusal(f"{name} holds no review text.")
        say(columns.describe(table), *table.notes)
        for note, count in notes.items():
            say(f"{note} ({count:,} of {total:,}).")

        analysis = Analysis(_chosen(options, alone=single >= ALONE * total), keep_clauses, explain)
        scorer = analysis.scorer
        has_threads = isinstance(scorer, Model) and scorer.name == "neural"
        most = 1 if has_threads else MOST_PROCESSES
        codings = analysis.run(reviews(), max(1, min(cpu_count(), most, total // REVIEWS_PER_PROCESS)))
        clauses = failures = 0
        for coding in bar(codings, total=total, unit=" reviews"):
            line = to_json(coding) | ({"extra": coding.extra} if coding.extra else {})
            sys.stdout.buffer.writelines(json_lines([line]))
            clauses += len(coding.clauses or [])
            failures += sum("error" in clause["meta"] for clause in coding.clauses or [])
        sys.stdout.flush()
        using = f"with the lexicon {scorer.lexicon}" if scorer.lexicon else f"version {scorer.version}"
        say(f"Clauses scored by {scorer.name}, {using}: {clauses - failures:,}.")
        if failures:
            say(f"Clauses that failed: {failures:,}. They have no polarity, and the cause is in their meta.")


def _is_one_unit(review: Record, keep_clauses: bool) -> bool:
    kept = review.clauses if keep_clauses else None
    return len(kept or [*sentence_starts(review.text, 0, len(review.text))]) == 1


def _check_scorer(options: dict[str, Any]) -> None:
    """Before any slow work."""
    name, gold, target = options["scorer"], options["train"], options["save_model"]
    learns = name in LEARNERS and LEARNERS[name].needs_gold
    options_for([name], options["encoder"])
    if learns and not gold:
        raise Refusal(f"“{name}” learns from gold. Give it a file of codings with --train FILE.")
    if gold and not learns:
        say(f"“{name}” learns nothing here, so {gold.name} is not read. Try --scorer linear.")
    if target and not learns:
        raise Refusal("Only a scorer that learns from --train has a model to save.")
    if target and (target.suffix != MODEL_SUFFIX or not target.parent.is_dir()):
        raise Refusal(f"--save-model needs a name that ends in {MODEL_SUFFIX}, in a folder that exists.")


def _chosen(options: dict[str, Any], alone: bool) -> str | Model:
    name = options["scorer"]
    if name.endswith(MODEL_SUFFIX):
        return Model.from_bytes(Path(name).read_bytes())
    if name not in LEARNERS:
        return name
    if not LEARNERS[name].needs_gold:
        return train(name, [])
    if alone:
        say("These texts are single clauses or sentences, so the model learns from each clause alone.")
    gold = read_gold(options["train"], alone)
    with showing(f"Training {name}") as progress:
        model = train(name, gold, None, progress, **options_for([name], options["encoder"])[name])
    say(f"Learned: {', '.join(asked.name for asked in model.task.questions)}.")
    for reason in model.task.skipped.values():
        say(f"Not learned: {reason}")
    if "coefficients" in model.fit.facts:
        from scoring.evaluation.tables import as_text  # SciPy's statistics are slow to import
        from scoring.learning.tables import coefficients

        say(as_text(list(coefficients(model)), []))
    if options["save_model"]:
        options["save_model"].write_bytes(model.to_bytes())
    return model
