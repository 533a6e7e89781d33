"""The pages and actions that run a study, and routing, in a small study and a large one."""

import json
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.figures import Figure
from tests.site import new_site

SIZES = (5_000, 200_000)


def run(data: Path | None) -> Iterator[Figure]:
    for size in SIZES:
        with tempfile.TemporaryDirectory() as home, new_site(Path(home)) as site:
            site.run("migrate")
            for call in (f"fill({size})", "measure()"):
                command = f"from benchmarks import managing_study; managing_study.{call}"
                printed = site.run("shell", "--no-imports", "--command", command).stdout
            for name, milliseconds, cpu in map(json.loads, printed.splitlines()):
                yield Figure(f"{size:,} reviews: {name}", milliseconds, "ms", note=f"{cpu:.1f} ms of CPU")
