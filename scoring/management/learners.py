"""What the commands that train models share."""

import sys
from argparse import ArgumentParser
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from tqdm import tqdm

from annotation.errors import Refusal
from annotation.files.codings import read_coded_rows
from annotation.files.columns import guess_columns
from annotation.files.reviews import Record, open_reviews
from scoring.learners import catalogue
from scoring.learners.gold_files import parsed_gold
from scoring.learners.method import Progress
from scoring.parsed import Parsed
from scoring.scorers import SCORERS

NAMES = ", ".join([*SCORERS, *catalogue.LEARNERS])


def say(*words: object) -> None:
    print(*words, file=sys.stderr)


def bar(items: Any = None, **options: Any) -> tqdm:
    pause = 0.1 if sys.stderr.isatty() else 10  # a log file keeps every redrawing of the bar
    return tqdm(items, mininterval=pause, **options)


@contextmanager
def showing(title: str) -> Iterator[Progress]:
    """The bar appears only if the work is slow, so that a refusal stays one line."""
    layout = "{l_bar}{bar}| {elapsed}<{remaining}"
    with bar(total=1000, desc=title, bar_format=layout, delay=2, smoothing=0) as shown:
        yield lambda share: shown.update(round(1000 * share) - shown.n)


def add_encoder_argument(parser: ArgumentParser) -> None:
    about = f"for neural: a model on the Hugging Face hub, or a folder; {catalogue.ENCODER} unless given"
    parser.add_argument("--encoder", metavar="NAME", help=about)


def options_for(scorers: Sequence[str], encoder: str | None) -> dict[str, dict[str, Any]]:
    """Each scorer's options. Refuses one that is unknown or not installed, before any slow work."""
    if encoder and "neural" not in scorers:
        raise Refusal("--encoder goes with --scorer neural.")
    for name in scorers:
        if name in catalogue.LEARNERS:
            catalogue.require(name)
        elif name not in SCORERS and not Path(name).is_file():
            raise Refusal(f"There is no scorer called “{name}”. Choose one of: {NAMES}, or give a file.")
    return {name: {"encoder": encoder or catalogue.ENCODER} if name == "neural" else {} for name in scorers}


def read_gold(path: Path, alone: bool = False) -> list[Parsed]:
    """An export says which reviews are in its study's test split, and no model may see those."""
    try:
        table = open_reviews(path, coded=True)
        rows = read_coded_rows(table, guess_columns(table), path.name)
        found = [(row.cells.get("split"), coding) for row, coding in rows if isinstance(coding, Record)]
    except Refusal as fault:
        raise Refusal(f"In {path.name}: {fault}") from None
    codings = [coding for split, coding in found if split != "test"]
    if tests := len(found) - len(codings):
        say(f"Reviews left out because {path.name} puts them in the test split: {tests:,}.")
    gold = parsed_gold(codings, alone)
    used, clauses = len({review.id for review in gold}), sum(len(review.clauses) for review in gold)
    left_out = (
        f" Left out, with no labels or no parse: {len(codings) - used:,}." if used < len(codings) else ""
    )
    say(f"Gold in {path.name}: {clauses:,} clauses of {used:,} reviews.{left_out}")
    return gold
