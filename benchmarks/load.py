"""Pages, API lists and commands at a usual size and at ten times that, and fifty coders during an import."""

import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median, quantiles

from benchmarks.coders import Json, browser_of, send_home, set_to_work
from benchmarks.figures import Figure
from benchmarks.files import write_largest
from benchmarks.setups import DRUGREVIEWS, Default, Shared, new, wait_until
from benchmarks.startup import start_and_idle_memory

USUAL, LARGEST = (21_500, 100_000), (215_000, 1_000_000)  # reviews and coded clauses
LOADS = 20
CODING_SECONDS, PERIOD_SECONDS = 60, 2
STUDY = "benchmarks.load_study"
COMMANDS = [
    "export Large --output gold.jsonl",
    "export Large --what=codings --output codings.jsonl",
    "agreement codings.jsonl",
    "evaluate Large",
]


def run(data: Path | None) -> Iterator[Figure]:
    yield from start_and_idle_memory()
    usual_queries: dict[str, int] = {}
    for reviews, clauses in (USUAL, LARGEST):
        with tempfile.TemporaryDirectory() as scratch:
            backup, more = Path(scratch, "backup.zip"), Path(scratch, "more.csv")
            write_largest(more, data)
            with new(Default) as setup:
                title = f"{setup.name}, {reviews:,}"
                setup.ask(STUDY, f"fill({reviews}, {clauses}, {str(data or '')!r})")
                yield from _pages(setup, title, usual_queries)
                yield from (_command(setup, title, each) for each in [*COMMANDS, f"backup {backup}"])
                yield from coding_during_an_import(setup, title, more)
            with new(Shared) as setup:
                title = f"{setup.name}, {reviews:,}"
                yield _command(setup, title, f"restore {backup}")
                yield from _pages(setup, title, usual_queries)
                yield from (_command(setup, title, each) for each in COMMANDS)
                yield from coding_during_an_import(setup, title, more)


def _pages(setup: Default, title: str, usual_queries: dict[str, int]) -> Iterator[Figure]:
    setup.start()
    assert wait_until(setup.answers)
    assert setup.settle()
    for _ in range(3):  # a first visit may set a worker going, whose result links to more pages
        pages = setup.ask(STUDY, "pages()")
        assert setup.settle()
    manager, grown = setup.ask(STUDY, "manager()"), []
    for name, (address, queries) in pages.items():
        yield _page(f"{title}: {name}", setup.url + address, manager, queries)
        if queries > (usual := usual_queries.setdefault(f"{setup.name} {name}", queries)):
            grown.append(f"{name} ({usual} to {queries})")
    note = ", ".join(grown)
    yield Figure(f"{title}: pages with more queries than at usual size", len(grown), at_most=0, note=note)


def _page(name: str, address: str, person: Json, queries: int) -> Figure:
    browser, waits = browser_of(person), []
    browser.headers["Authorization"] = f"Bearer {person['token']}"
    for _ in range(LOADS):
        start = time.perf_counter()
        browser.get(address).raise_for_status()
        waits.append(time.perf_counter() - start)
    return _slowest_twentieth(name, waits, 200, f"{queries} queries")


def _command(setup: Default, title: str, command: str) -> Figure:
    start = time.perf_counter()
    setup.run([*DRUGREVIEWS, *command.split()])
    name = command.partition(" /")[0].partition(" --output")[0]
    return Figure(f"{title}: `{name}`", time.perf_counter() - start, "s")


def coding_during_an_import(setup: Default, title: str, reviews: Path) -> Iterator[Figure]:
    def newest() -> int:
        return setup.query("SELECT max(id) FROM annotation_review")[0][0]

    seats, before = setup.ask(STUDY, "coders()"), newest()
    setup.launch("import", [*DRUGREVIEWS, "import_reviews", "Large", str(reviews)])
    assert wait_until(lambda: newest() > before)
    coders, before = set_to_work(setup.url, seats, PERIOD_SECONDS), newest()
    time.sleep(CODING_SECONDS)
    assert setup.started["import"][0].poll() is None, "the import ended before the coding did"
    _, complaints = send_home(coders)
    waits = [wait for coder in coders for wait in coder.waits]
    note = f"{len(waits):,} submissions; {newest() - before:,} reviews imported meanwhile"
    yield _slowest_twentieth(f"{title}: {len(coders)} coders during an import", waits, 100, note)
    yield Figure(f"{title}: their errors", complaints.total(), at_most=0, note=str(dict(complaints) or ""))


def _slowest_twentieth(name: str, seconds: list[float], target: int, note: str) -> Figure:
    percentile = quantiles(seconds, n=20, method="inclusive")[-1]
    note = f"median {1000 * median(seconds):.0f}, slowest {1000 * max(seconds):.0f}; {note}"
    return Figure(name, 1000 * percentile, "ms", at_most=target, note=note)
