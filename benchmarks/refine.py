"""Previews of rule edits, and stored rescoring, with 50,000 gold clauses, all of them in development."""

import json
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.figures import Figure
from tests.site import new_site

CLAUSES = 50_000


def run(data: Path | None) -> Iterator[Figure]:
    labelled = str(data / "clauses" / "dev.jsonl") if data else ""
    with tempfile.TemporaryDirectory() as home, new_site(Path(home)) as site:
        site.run("migrate")
        # Each call has a new process, which knows only what the database holds.
        for call in (f"fill({CLAUSES}, {labelled!r})", "previews()", "rescoring()"):
            command = f"from benchmarks import refine_study; refine_study.{call}"
            for line in site.run("shell", "--no-imports", "--command", command).stdout.splitlines():
                yield Figure(**json.loads(line))
