"""Kills real processes at random moments while people code and jobs run, and checks that nothing is lost."""

import os
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import cycle
from pathlib import Path
from random import Random
from typing import Any

import psycopg

from annotation.outages import DISK_FULL, NO_DATABASE
from benchmarks.coders import send_home, set_to_work
from benchmarks.figures import Figure
from benchmarks.setups import DRUGREVIEWS, Default, Shared, new, shell, wait_until

# Each round starts an import and a rescoring, so that kills keep meeting work in hand.
ROUNDS, KILLS_A_ROUND = 5, 5
IMPORTED_A_ROUND, GOLD, TO_CODE = 4000, 1500, 5000
STUDY = "benchmarks.faults_study"


def run(data: Path | None) -> Iterator[Figure]:
    expected = undisturbed()
    for kind in (Default, Shared):
        yield from kills(kind, expected)
    yield from poison()
    for kind in (Default, Shared):
        yield from full_disk(kind)


def start_with_gold(setup: Default) -> None:
    setup.ask(STUDY, f"import_gold({GOLD})")
    setup.start()
    setup.settle()


def start_round(setup: Default, number: int) -> None:
    setup.ask(STUDY, f"[import_reviews({IMPORTED_A_ROUND}, 'Drug {number}'), rescore()]")


def undisturbed() -> dict[str, str]:
    with new(Default) as setup:
        start_with_gold(setup)
        for number in range(ROUNDS):
            start_round(setup, number)
        setup.settle()
        return setup.ask(STUDY, "results()")


def kills(kind: type[Default], expected: dict[str, str]) -> Iterator[Figure]:
    chance, done, mid_job = Random(kind.name), Counter[str](), 0
    with new(kind) as setup:
        seats = setup.ask(STUDY, f"ready_to_code({TO_CODE})")
        start_with_gold(setup)
        coders, faults = set_to_work(setup.url, seats), setup.faults()
        order = cycle(chance.sample(list(faults), len(faults)))
        for number in range(ROUNDS):
            start_round(setup, number)
            for _ in range(KILLS_A_ROUND):
                # A worker that is still starting has nothing to lose.
                wait_until(lambda: progress(setup)[1], 6)
                time.sleep(chance.uniform(0, 2))
                mid_job += progress(setup)[0]
                faults[name := next(order)](chance)
                done[name] += 1
        wait_until(setup.answers)
        acknowledged, complaints = send_home(coders)
        setup.settle()
        note = ", ".join(f"{name} {count}" for name, count in done.items()) + f"; {mid_job} with jobs in hand"
        yield Figure(f"{setup.name}: kills", done.total(), at_least=25, note=note)
        yield from nothing_lost(setup, f"{setup.name}:", acknowledged, complaints)
        stuck = setup.query("SELECT kind, error FROM annotation_job WHERE state <> 'done'")
        yield Figure(f"{setup.name}: jobs that did not finish", len(stuck), at_most=0, note=str(stuck or ""))
        differing = [name for name, found in setup.ask(STUDY, "results()").items() if found != expected[name]]
        note = ", ".join(differing) or f"of {len(expected)}"
        yield Figure(
            f"{setup.name}: results unlike an undisturbed run's", len(differing), at_most=0, note=note
        )
        yield Figure(f"{setup.name}: processes that outlived their parent", len(setup.orphans), at_most=0)


def progress(setup: Default) -> tuple[bool, bool]:
    """Whether any job is unfinished, and whether one is running in a live process."""
    with suppress(psycopg.OperationalError):
        jobs = setup.query("SELECT state, holder FROM annotation_job WHERE state IN ('queued', 'running')")
        pids = [holder.rpartition(":")[2] for state, holder in jobs if state == "running"]
        return bool(jobs), any(Path("/proc", pid).exists() for pid in pids)
    return False, False


def nothing_lost(
    setup: Default, title: str, acknowledged: dict[str, Any], complaints: Counter[tuple[int, str]]
) -> Iterator[Figure]:
    found = setup.ask(STUDY, "codings()")
    stored = dict(found["stored"])
    lost = sum(stored.get(key) != clauses for key, clauses in acknowledged.items())
    note = f"{complaints.total():,} calls failed, and were sent again"
    yield Figure(f"{title} codings acknowledged", len(acknowledged), at_least=1, note=note)
    yield Figure(f"{title} of them lost or doubled", lost + found["doubled"], at_most=0)
    yield Figure(f"{title} reviews with too many coders", found["crowded"], at_most=0)
    unclear = Counter(
        {key: n for key, n in complaints.items() if key[1] not in (DISK_FULL, NO_DATABASE) and key[0]}
    )
    yield Figure(
        f"{title} refusals and unexplained errors", unclear.total(), at_most=0, note=str(dict(unclear) or "")
    )
    yield Figure(f"{title} database fails its integrity check", not setup.sound(), at_most=0)


def poison() -> Iterator[Figure]:
    with new(Default) as setup:
        seats = setup.ask(STUDY, "import_poison(20)")
        setup.launch("serve", [*DRUGREVIEWS, "serve", "--no-worker", f"--port={setup.port}"])
        setup.launch("worker", shell(STUDY, "poisoned_worker()"))
        setup.settle()
        coders = set_to_work(setup.url, seats, period=0.1)
        wait_until(lambda: not setup.query("SELECT 1 FROM annotation_review WHERE stage = 'coding'"), 60)
        send_home(coders)
        outcome = setup.ask(STUDY, "poison_outcome()")
    yield Figure("Reviews that crash or hang the parser, and were coded", outcome["coded"], at_least=2)
    yield Figure("Other reviews or jobs that failed with them", outcome["others"], at_most=0)


def full_disk(kind: type[Default]) -> Iterator[Figure]:
    title = f"{kind.name}, full disk:"
    if os.getuid() != 0:
        yield Figure(f"{title} runs", 0, at_least=1, note="mounting a small disk needs root")
        return
    with new(kind, disk="200m") as setup:
        seats = setup.ask(STUDY, f"ready_to_code({TO_CODE})")
        setup.start()
        coders = set_to_work(setup.url, seats, period=0.05)

        def told() -> int:
            return sum(coder.complaints[503, DISK_FULL] for coder in coders)

        def saved() -> int:
            return sum(len(coder.acknowledged) for coder in coders)

        wait_until(lambda: saved() > 20)
        ballast = setup.folder / "ballast"
        with suppress(OSError), ballast.open("wb") as file:
            while True:
                file.write(bytes(4096))
        wait_until(lambda: told() >= 10, 120)
        ballast.unlink()
        before = saved()
        wait_until(lambda: saved() > before + 20, 120)
        acknowledged, complaints = send_home(coders)
        yield Figure(f"{title} answers that said so", told(), at_least=1)
        yield Figure(f"{title} codings saved once there was room", saved() - before, at_least=20)
        yield from nothing_lost(setup, title, acknowledged, complaints)
