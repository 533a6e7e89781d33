"""The speed of agreement: its intervals, its command and its pages."""

import json
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import krippendorff
import numpy as np
import psutil
import requests

from annotation.stats.coefficients import Pooled
from annotation.stats.ratings import Ratings
from annotation.stats.resampling import RESAMPLES, SEED, Integers, Resamples
from benchmarks.adjudication import keys_for_one_label
from benchmarks.figures import Figure
from tests.site import Site, new_site

UNITS = 100_000
LABELS = 6
PAGES = {
    "Summary": "",
    "Labels": "labels/",
    "A cell's clauses": "labels/clauses/?row=dosage&column=overall",
    "Boundaries": "boundaries/",
    "Coders": "coders/",
    "Batches and time": "trends/",
    "Report": "report/",
}


def run(data: Path | None) -> Iterator[Figure]:
    random = np.random.default_rng(1)
    truth, guesses = random.integers(LABELS, size=(UNITS, 1)), random.integers(LABELS, size=(UNITS, 3))
    matrix = np.where(random.random((UNITS, 3)) < 0.2, guesses, truth)
    yield _bootstrap(matrix)
    with tempfile.TemporaryDirectory() as scratch, new_site(Path(scratch) / "home") as site:
        yield _command(site, Path(scratch) / "units.csv", matrix)
        yield from _pages(site, data)
    yield keys_for_one_label()


def _bootstrap(matrix: Integers) -> Figure:
    """Both draw the same resamples, so must give the same interval."""
    start = time.process_time()
    ours = Pooled(Ratings.from_matrix(matrix, LABELS), Resamples(UNITS)).alpha()
    middle = time.process_time()
    random = np.random.default_rng(SEED)
    looped = [
        krippendorff.alpha(
            matrix[random.integers(UNITS, size=UNITS)].T,
            value_domain=range(LABELS),
            level_of_measurement="nominal",
        )
        for _ in range(RESAMPLES)
    ]
    seconds, theirs = middle - start, time.process_time() - middle
    np.testing.assert_allclose(np.array([ours.low, ours.high]), np.percentile(looped, [2.5, 97.5]), atol=1e-5)
    name = "Alpha's interval, 100,000 × 3, against looping krippendorff"
    return Figure(
        name, theirs / seconds, "× faster", at_least=10, note=f"{seconds:.2f} s against {theirs:.0f} s"
    )


def _command(site: Site, path: Path, matrix: Integers) -> Figure:
    rows = (f"{unit},coder {coder},label {label}\n" for (unit, coder), label in np.ndenumerate(matrix))
    path.write_text("unit,coder,topic\n" + "".join(rows))
    start = time.perf_counter()
    site.run("agreement", path, "--json")
    return Figure("`agreement` on that table, every statistic", time.perf_counter() - start, "s")


def _pages(site: Site, data: Path | None) -> Iterator[Figure]:
    """Each is asked for once, of a server that has just started, so nothing is cached."""
    site.run("migrate")
    fill = f"from benchmarks.agreement_study import fill; fill({UNITS}, {str(data or '')!r})"
    study, cookies = json.loads(site.run("shell", "--no-imports", "--command", fill).stdout)
    with site.serving():
        requests.get(f"{site.url}{study}people/", cookies=cookies, timeout=120)  # loads the site's code
        for name, path in PAGES.items():
            start, used = time.perf_counter(), _processor_seconds(site)
            response = requests.get(f"{site.url}{study}agreement/{path}", cookies=cookies, timeout=120)
            seconds, note = (
                time.perf_counter() - start,
                f"{_processor_seconds(site) - used:.2f} s of processor",
            )
            assert response.ok and not response.history and "No overlap yet" not in response.text
            yield Figure(f"{name}, 100,000 double-coded clauses, cold", seconds, "s", at_most=2, note=note)


def _processor_seconds(site: Site) -> float:
    """Other programs disturb this less than they do the clock."""
    return sum(
        sum(each.cpu_times()[:2]) for each in psutil.Process(site.process.pid).children(recursive=True)
    )
