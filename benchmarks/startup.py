"""How soon the default set-up is ready on an empty folder, and how much memory it then holds."""

import statistics
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from benchmarks.figures import Figure
from benchmarks.setups import Default, wait_until
from scoring.language.concepts import ensure_index
from scoring.language.parser import ensure_model

STARTS = 3
SETTLING_SECONDS = 3


def start_and_idle_memory() -> Iterator[Figure]:
    ensure_model()
    ensure_index()
    seconds, shared_once, resident = map(
        statistics.median, zip(*(_start() for _ in range(STARTS)), strict=True)
    )
    yield Figure("Start on an empty folder, until /healthz answers", seconds, "s", at_most=5)
    note = f"PSS; {resident:,.0f} MB if each process counts shared pages again (RSS)"
    yield Figure("Idle memory of the whole default set-up", shared_once, "MB", at_most=400, note=note)


def _start() -> tuple[float, float, float]:
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(Default(Path(folder), Path(folder, "log"))) as setup,
    ):
        began = time.monotonic()
        setup.start()
        assert wait_until(setup.answers, 120), setup.log.read_text()
        seconds = time.monotonic() - began
        assert wait_until(lambda: setup.query("SELECT 1 FROM annotation_worker"), 120)
        time.sleep(SETTLING_SECONDS)
        serve = setup.started["serve"][0]
        memory = [each.memory_full_info() for each in [serve, *serve.children(recursive=True)]]
        return seconds, sum(each.pss for each in memory) / 1e6, sum(each.rss for each in memory) / 1e6
