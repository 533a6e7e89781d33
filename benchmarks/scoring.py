"""The speed of the language engine: scoring, preparation, the workers and `analyze`."""

import json
import random
import re
import sqlite3
import subprocess
import tempfile
import time
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing, suppress
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from typing import cast

import psutil
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from annotation.files.codings import to_json
from annotation.files.reviews import Record, read_reviews
from benchmarks.figures import Figure
from scoring.analysis import Analysis
from scoring.language import parser
from scoring.language.prepare import BATCH, Prepared, prepare, warm_up
from scoring.scorers import get_scorer
from tests.site import Site, new_site, wait_until

REVIEWS = 3_000
DEMO = Path(__file__).parents[1] / "drugreviews" / "demo" / "reviews.txt"


def run(data: Path | None) -> Iterator[Figure]:
    reviews = list(islice(read_reviews(data / "reviews" / "drugscom.csv") if data else _made_up(), REVIEWS))
    warm_up()
    prepared = yield from _preparation(reviews)
    yield from _scoring(reviews, prepared)
    yield from _unpunctuated(reviews)
    with tempfile.TemporaryDirectory() as scratch:
        yield from _analyze(Path(scratch), reviews)
        yield from _workers(Path(scratch), reviews)


def _seconds(work: Callable[[], object]) -> float:
    """Of processor time, which other programs disturb less than they do the clock."""
    start = time.process_time()
    work()
    return time.process_time() - start


def _preparation(reviews: list[Record]) -> Generator[Figure, None, list[Prepared]]:
    """The two take turns to go first, since the first to meet a word pays for adding it to the vocabulary."""
    nlp = parser.load()
    prepared: list[Prepared] = []
    seconds = {"bare": 0.0, "whole": 0.0}
    for turn, first in enumerate(range(0, len(reviews), BATCH)):
        batch = reviews[first : first + BATCH]
        work: dict[str, Callable[[], object]] = {
            "bare": partial(list, nlp.pipe([review.text for review in batch], batch_size=BATCH)),
            "whole": partial(prepared.extend, cast(Iterator[Prepared], prepare(batch))),
        }
        for name in sorted(work, reverse=turn % 2 == 1):
            seconds[name] += _seconds(work[name])
    yield Figure("Bare spaCy: tags, lemmas and dependencies", len(reviews) / seconds["bare"], "reviews/s")
    yield Figure("Whole preparation", len(reviews) / seconds["whole"], "reviews/s")
    yield Figure(
        "Whole preparation, against bare spaCy", seconds["bare"] / seconds["whole"], "×", at_least=0.8
    )
    return prepared


def _scoring(reviews: list[Record], prepared: list[Prepared]) -> Iterator[Figure]:
    """Both warm up on a third of the reviews and are timed on the rest, which no cache has seen."""
    scorer, vader = get_scorer(), SentimentIntensityAnalyzer()

    def by_rules(review: Record, ready: Prepared) -> object:
        return scorer.score(ready.tree, ready.clauses, drug=review.drug, condition=review.condition)

    def by_vader(review: Record, ready: Prepared) -> object:
        return [vader.polarity_scores(review.text[start:end]) for start, end in ready.clauses]

    pairs = list(zip(reviews, prepared, strict=True))
    warm = len(pairs) // 3
    seconds = {by_rules: 0.0, by_vader: 0.0}
    for number, pair in enumerate(pairs):
        for score in seconds:
            seconds[score] += _seconds(partial(score, *pair)) * (number >= warm)
    clauses = sum(len(ready.clauses) for ready in prepared[warm:])
    yield Figure("VADER", clauses / seconds[by_vader], "clauses/s")
    yield Figure("Scoring loaded trees", clauses / seconds[by_rules], "clauses/s")
    yield Figure(
        "Scoring loaded trees, against VADER", seconds[by_vader] / seconds[by_rules], "×", at_least=1
    )


def _unpunctuated(reviews: list[Record]) -> Iterator[Figure]:
    words = re.findall("[a-z]+", " ".join(review.text for review in reviews[:400]).lower())
    review = Record(" ".join(words)[:20_000])
    codings: list[Record] = []
    seconds = _seconds(partial(codings.extend, Analysis(explain=True).run([review])))
    failures = sum(clause["polarity"] is None for clause in codings[0].clauses or [])
    yield Figure("20,000 characters with no punctuation: prepare and score", seconds, "s", at_most=5)
    yield Figure("20,000 characters with no punctuation: failed clauses", failures, at_most=0)


def _analyze(folder: Path, reviews: list[Record]) -> Iterator[Figure]:
    peaks = []
    with new_site(folder / "analyze") as site:
        for count in (1, REVIEWS, 4 * REVIEWS):
            file = _write(folder / f"{count}.jsonl", list(islice(cycle(reviews), count)))
            seconds, peak = _watch(site, file)
            peaks.append(peak)
            yield Figure(f"analyze, a file of {count:,}", seconds, "s", note=f"{peak:,.0f} MB at most")
    yield Figure("analyze: memory for four times the reviews", peaks[2] / peaks[1], "×", at_most=1.1)


def _watch(site: Site, file: Path) -> tuple[float, float]:
    """The command's seconds, start-up included, and the peak megabytes of its largest process."""
    start, peak = time.perf_counter(), 0
    quiet = subprocess.DEVNULL
    process = psutil.Popen([*site.program, "analyze", file], env=site.environment, stdout=quiet, stderr=quiet)
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            peak = max(peak, *(each.memory_info().rss for each in [process, *process.children()]))
        time.sleep(0.1)
    assert process.returncode == 0, "analyze failed"
    return time.perf_counter() - start, peak / 1e6


def _workers(folder: Path, reviews: list[Record]) -> Iterator[Figure]:
    """From a tenth prepared, when every worker has loaded its model, to the last review."""
    file = _write(folder / "reviews.jsonl", reviews)
    rates = []
    for workers in (1, 2):
        home = folder / f"{workers} workers"
        with new_site(home, DRUGREVIEWS_WORKERS=str(workers), DATABASE_URL="") as site:
            site.run("import_reviews", "Speed", file)
            with site.serving(), closing(sqlite3.connect(home / "db.sqlite3")) as database:
                start, waiting = _when_left(database, len(reviews) * 9 // 10)
                end, _ = _when_left(database, 0)
        rates.append(waiting / (end - start))
        yield Figure(f"Preparation by {workers} of Celery's workers", rates[-1], "reviews/s")
    yield Figure("Two workers, against one", rates[1] / rates[0], "×", at_least=1.7)


def _when_left(database: sqlite3.Connection, most: int) -> tuple[float, int]:
    def left() -> int:
        return database.execute("SELECT count(*) FROM annotation_review WHERE NOT prepared").fetchone()[0]

    wait_until(lambda: left() <= most, seconds=600)
    return time.perf_counter(), left()


def _write(path: Path, reviews: Sequence[Record]) -> Path:
    path.write_text("".join(json.dumps(to_json(review)) + "\n" for review in reviews))
    return path


def _made_up() -> Iterator[Record]:
    """The demo's sentences, dealt out afresh. They repeat, which flatters every cache."""
    lines = [
        line.split(" | ") for line in DEMO.read_text("utf-8").splitlines() if " | " in line and line[0] != "#"
    ]
    sentences = re.split(r"(?<=[.!?]) ", " ".join(re.sub(r"\[..\] ", "", line[-1]) for line in lines))
    chance = random.Random(1)
    for drug, condition, *_ in cycle(lines):
        yield Record(" ".join(chance.sample(sentences, 6)), drug=drug, condition=condition)
