"""Every page and API list at a usual and at the largest size, and fifty coders at work during an import."""

import json
import random
import subprocess
import tempfile
import time
import uuid
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median, quantiles
from typing import Any

import requests

from benchmarks.faults_setups import DRUGREVIEWS, Default, Shared, wait_until
from benchmarks.faults_startup import answers, start_and_idle_memory
from benchmarks.figures import Figure
from benchmarks.files import write_largest

USUAL, LARGEST = (21_500, 100_000), (215_000, 1_000_000)  # reviews and coded clauses
LOADS = 20
CODING_SECONDS, PAUSE_SECONDS = 40, 2
COMMANDS = [["export", "Large"], ["export", "Large", "--what=codings"], ["evaluate", "Large"]]

Json = dict[str, Any]


def run(data: Path | None) -> Iterator[Figure]:
    yield from start_and_idle_memory()
    usual_queries: dict[str, int] = {}
    for kind, (reviews, clauses) in [(Default, USUAL), (Default, LARGEST), (Shared, LARGEST)]:
        with tempfile.TemporaryDirectory() as scratch:
            Path(scratch).chmod(0o755)  # PostgreSQL runs as another user
            setup = kind(Path(scratch), Path(scratch) / "log")
            try:
                setup.prepare()
                ask(setup, f"fill({reviews}, {clauses}, {str(data or '')!r})")
                yield from measure(setup, f"{setup.name}, {reviews:,}", usual_queries, data)
            finally:
                setup.close()


def measure(setup: Default, title: str, usual_queries: dict[str, int], data: Path | None) -> Iterator[Figure]:
    setup.start()
    assert wait_until(lambda: answers(setup))
    manager, *coders = ask(setup, "people()")
    for _ in range(2):  # a first visit may set a worker going, whose result links to more pages
        ask(setup, "pages()")
        assert wait_until(
            lambda: not setup.query("SELECT 1 FROM annotation_job WHERE state IN ('queued', 'running')")
        )
    pages, grown = ask(setup, "pages()"), []
    for name, (address, queries) in pages.items():
        yield _page(f"{title}: {name}", setup.url + address, manager, queries)
        grown += [name] * (queries > usual_queries.setdefault(name, queries))
    yield Figure(
        f"{title}: pages with more queries than at usual size", len(grown), at_most=0, note=" ".join(grown)
    )
    for command in COMMANDS:
        start = time.perf_counter()
        subprocess.run([*DRUGREVIEWS, *command], env=setup.environment, stdout=subprocess.DEVNULL, check=True)
        yield Figure(f"{title}: `{' '.join(command)}`", time.perf_counter() - start, "s")
    yield from coding_during_an_import(setup, title, coders, data)


def ask(setup: Default, call: str) -> Any:
    code = f"import json; from benchmarks.load_study import *; print(json.dumps({call}))"
    return json.loads(setup.run([*DRUGREVIEWS, "shell", "--no-imports", "-c", code]))


def _session(person: Json) -> requests.Session:
    session = requests.Session()
    session.trust_env = False
    session.cookies.update(person["cookies"] | {"drugreviews_csrf": "a" * 32})
    session.headers.update({"X-CSRFToken": "a" * 32, "Authorization": f"Bearer {person['token']}"})
    return session


def _slowest_twentieth(milliseconds: list[float]) -> float:
    return quantiles(milliseconds, n=20, method="inclusive")[-1]


def _page(name: str, address: str, person: Json, queries: int) -> Figure:
    session, times = _session(person), []
    for _ in range(LOADS):
        start = time.perf_counter()
        session.get(address).raise_for_status()
        times.append(1000 * (time.perf_counter() - start))
    note = f"median {median(times):.0f}; {queries} queries"
    return Figure(name, _slowest_twentieth(times), "ms", at_most=200, note=note)


def coding_during_an_import(
    setup: Default, title: str, coders: list[Json], data: Path | None
) -> Iterator[Figure]:
    write_largest(setup.folder / "more.csv", data)
    before = setup.query("SELECT max(id) FROM annotation_review")
    setup.launch("import", [*DRUGREVIEWS, "import_reviews", "Large", str(setup.folder / "more.csv")])
    assert wait_until(lambda: setup.query("SELECT max(id) FROM annotation_review") != before)
    with ThreadPoolExecutor(len(coders)) as pool:
        calls = [call for each in pool.map(lambda coder: list(_work(setup, coder)), coders) for call in each]
    times = [milliseconds for _, milliseconds in calls]
    note = f"{len(calls):,} submissions; median {median(times):.0f}, slowest {max(times):.0f}"
    yield Figure(
        f"{title}: {len(coders)} coders during an import",
        _slowest_twentieth(times),
        "ms",
        at_most=100,
        note=note,
    )
    yield Figure(f"{title}: their errors", sum(not ok for ok, _ in calls), at_most=0)


def _work(setup: Default, coder: Json) -> Iterator[tuple[bool, float]]:
    """Submits as the editor does, every two seconds for as long as the import runs."""
    session, address = _session(coder), setup.url + coder["path"]
    session.headers["Accept"] = "application/json"
    call, importer = {"coder": coder["id"], "scheme": coder["scheme"]}, setup.started["import"][0]
    time.sleep(random.Random(coder["id"]).uniform(0, PAUSE_SECONDS))
    response = session.post(f"{address}next/", json=call)
    for _ in range(CODING_SECONDS // PAUSE_SECONDS):
        time.sleep(max(PAUSE_SECONDS - response.elapsed.total_seconds(), 0))
        if not response.ok or importer.poll() is not None:
            return
        task = response.json()["tasks"][0]
        clauses = [{"aspect": "overall", **clause, "polarity": "neutral"} for clause in task["clauses"]]
        work = {"clauses": clauses, "revision": 0, "seconds": 2, "submission": uuid.uuid4().hex}
        start = time.perf_counter()
        response = session.post(f"{address}{task['id']}/submit/?more", json=call | work)
        yield response.ok, 1000 * (time.perf_counter() - start)
