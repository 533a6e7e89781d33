"""Import and export: through the pages at a study's usual size, and by command at the largest."""

import csv
import json
import os
import random
import re
import sqlite3
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from itertools import cycle, islice
from pathlib import Path
from typing import Any

import psutil
import requests

from annotation.presets import ASPECT, POLARITY
from benchmarks.figures import Figure
from tests.site import Site, new_site, wait_until

USUAL, LARGEST = 5_000, 215_000
FORMATS = ["jsonl", "csv", "xlsx", "parquet", "labelstudio", "doccano", "brat", "spacy"]
NEW_STUDY = """
from annotation import presets
from annotation.studies.actions import operator_of
operator_of("Plain", create_with=presets.DEFAULT)
"""
PHRASES = [
    "my knee stopped aching in {} days",
    "the headaches went on for {} weeks",
    "I was put on {} mg at night",
    "a box costs about {} pounds",
    "I have had this for {} years",
]


def run(data: Path | None) -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        write_largest(folder / "largest.csv", data)
        # First, since a command's peak memory is at least that of the process which started it.
        with new_site(folder / "commands") as site:
            yield from _commands(site, folder)
        with new_site(folder / "pages") as site:
            yield from _pages(site, folder)
        with new_site(folder / "job") as site:
            yield from _job(site, folder)


@contextmanager
def _managing(site: Site) -> Iterator[tuple[requests.Session, Callable[..., requests.Response]]]:
    """A manager at the Import page of an idle site, and a way to send forms."""
    with site.serving(), requests.Session() as visitor:

        def post(url: str, files: Any = None, **fields: object) -> requests.Response:
            token = {"csrfmiddlewaretoken": visitor.cookies["drugreviews_csrf"]}
            response = visitor.post(url, fields | token, files=files)
            response.raise_for_status()
            return response

        visitor.get(site.first_account_link)
        password = os.urandom(12).hex()
        post(site.first_account_link, username="manager", password1=password, password2=password)
        site.run("shell", "-c", NEW_STUDY)
        wait_until(lambda: _cpu(site, over=1) < 0.1)  # the worker has started up
        visitor.get(f"{site.url}/studies/1/import/").raise_for_status()
        yield visitor, post


def _pages(site: Site, folder: Path) -> Iterator[Figure]:
    coded = list(islice(_made_up(), USUAL))
    (folder / "gold.jsonl").write_text("\n".join(map(json.dumps, coded)))
    with _managing(site) as (visitor, post):
        texts = json.dumps([{"text": line["text"]} for line in coded])
        start = time.perf_counter()
        preview = post(f"{site.url}/studies/1/import/", {"file": ("texts.json", texts)})
        report = post(preview.url, column_1="text", coding="all", confirm="")
        seconds = time.perf_counter() - start
        assert f"Added {USUAL:,} reviews" in report.text
        yield Figure(f"Upload, preview, store and queue {USUAL:,} texts", seconds, "s", at_most=0.7)

        # From here on the worker is parsing, as it would be.
        seconds, *_ = _timed(site, "import_codings", "Coded", folder / "gold.jsonl", "--as-gold")
        yield Figure(f"Import {USUAL:,} five-clause gold reviews, by command", seconds, "s")
        page = visitor.get(f"{site.url}/studies/2/export/").text
        shown = dict(re.findall(r'name="(rows|until)" value="(\d+)"', page)[:2])
        for format in FORMATS:
            start = time.perf_counter()
            content = post(f"{site.url}/studies/2/export/file/", what="gold", format=format, **shown).content
            seconds = time.perf_counter() - start
            assert len(content) > 20 * USUAL
            target = 1.05 if format == "jsonl" else None  # the format that doccano is timed on
            yield Figure(f"Download {USUAL:,} gold reviews as {format}", seconds, "s", at_most=target)


def _job(site: Site, folder: Path) -> Iterator[Figure]:
    """From the upload to the finished report, while the workers also parse what has been stored."""
    uses = ["id", "drug", "condition", "text", "rating", "keep", "keep"]
    columns = {f"column_{position}": use for position, use in enumerate(uses, 1)}
    with _managing(site) as (visitor, post), _writing(folder / "job") as waits:
        start = time.perf_counter()
        with (folder / "largest.csv").open("rb") as file:
            preview = post(f"{site.url}/studies/1/import/", {"file": file})
        yield Figure(f"Upload and preview {LARGEST:,} reviews", time.perf_counter() - start, "s")
        report = post(preview.url, **columns, coding="all", confirm="")
        server, peak = psutil.Process(site.process.pid), 0
        while "<progress" in (page := visitor.get(report.url).text):
            peak = max(peak, *(each.memory_info().rss for each in server.children(recursive=True)))
            time.sleep(1)
        seconds = time.perf_counter() - start
        assert f"Added {LARGEST:,} reviews" in page
    yield Figure("Upload, preview and import them as a job: time", seconds, "s", at_most=60)
    yield Figure("Its largest process, with any parser that it has loaded", peak / 1e6, "MB")
    if waits:
        yield Figure("Longest wait for SQLite's write lock during that job", max(waits), "s")


def _commands(site: Site, folder: Path) -> Iterator[Figure]:
    site.run("migrate")
    size = f"{(folder / 'largest.csv').stat().st_size / 1e6:.0f} MB file"
    commands: dict[str, list[object]] = {
        "Import": ["import_reviews", "Largest", folder / "largest.csv"],
        **{
            f"Export as {format}": [
                "export",
                "Largest",
                "--what=reviews",
                "--format",
                format,
                "-o",
                folder / "out",
            ]
            for format in FORMATS
        },
    }
    for name, command in commands.items():
        with _writing(folder / "commands") as waits:
            seconds, cpu, megabytes = _timed(site, *command)
        note = f"{cpu:.0f} s of CPU" + (f", {size}" if name == "Import" else "")
        yield Figure(f"{name}, {LARGEST:,} reviews: time", seconds, "s", at_most=60, note=note)
        yield Figure(f"{name}, {LARGEST:,} reviews: memory", megabytes, "MB", at_most=500)
        if waits and name == "Import":
            yield Figure("Longest wait for SQLite's write lock during that import", max(waits), "s")


def _cpu(site: Site, over: float) -> float:
    """The seconds that the site's processes compute for, over so many seconds."""
    server = psutil.Process(site.process.pid)
    processes = [server, *server.children(recursive=True)]
    before = sum(process.cpu_times().user for process in processes)
    time.sleep(over)
    return sum(process.cpu_times().user for process in processes) - before


@contextmanager
def _writing(home: Path) -> Iterator[list[float]]:
    """How long another writer waits for SQLite each time, for as long as this lasts."""
    waits: list[float] = []
    done = threading.Event()
    if (database := home / "db.sqlite3").exists():
        threading.Thread(target=_keep_writing, args=(database, waits, done), daemon=True).start()
    try:
        yield waits
    finally:
        done.set()


def _keep_writing(database: Path, waits: list[float], done: threading.Event) -> None:
    """Asks for the lock as a coder's submission does."""
    with closing(sqlite3.connect(database, timeout=60, isolation_level=None)) as connection:
        while not done.wait(0.1):
            start = time.perf_counter()
            connection.executescript("BEGIN IMMEDIATE; COMMIT")
            waits.append(time.perf_counter() - start)


def _timed(site: Site, *arguments: object) -> tuple[float, float, float]:
    """A command's seconds, start-up included, its CPU seconds and its peak megabytes."""
    start = time.perf_counter()
    command = [*site.program, *map(str, arguments)]
    with subprocess.Popen(command, env=site.environment, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, f"{arguments[0]} failed"
    return time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1000


def _made_up() -> Iterator[dict[str, Any]]:
    chance = random.Random(1)
    while True:
        text, clauses = "", []
        for phrase in chance.sample(PHRASES, 5):
            words = phrase.format(chance.randint(2, 99)) + ";"
            labels = {question.name: chance.choice(question.values) for question in (ASPECT, POLARITY)}
            clauses.append({"start": len(text), "end": len(text) + len(words), **labels})
            text += words + " "
        yield {"text": text.strip(), "clauses": clauses}


def write_largest(path: Path, data: Path | None) -> None:
    """Shaped like the Drugs.com set, with no two texts alike."""
    if data:
        with (data / "reviews" / "drugscom.csv").open(encoding="utf-8", newline="") as file:
            rows = [row[1:] for row in csv.reader(file)][1:]
    else:
        texts = (f'"I&#039;d say {line["text"] * 3}"' for line in islice(_made_up(), 3000))
        rows = [["Somnex", "Insomnia", text, "7", "2-May-10", "3"] for text in texts]
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["uniqueID", "drugName", "condition", "review", "rating", "date", "usefulCount"])
        for number, (drug, condition, text, *rest) in enumerate(islice(cycle(rows), LARGEST)):
            writer.writerow([number, drug, condition, f'"Day {number}. {text[1:]}', *rest])
