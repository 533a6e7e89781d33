"""How long a script waits for a score, and for its next review to be coded, on a real site."""

import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import requests

from benchmarks.figures import Figure
from tests.site import new_site, wait_until

TIMES = 100
TEXT = "It eased the pain within {} days, but I cannot sleep and the headaches are terrible."


def run(data: Path | None) -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder, new_site(Path(folder)) as site, site.serving():
        session = requests.Session()
        session.headers["Authorization"] = (
            f"Bearer {site.run('api_token', 'mia', '--new-account').stdout.strip()}"
        )

        def post(path: str, **options: Any) -> Any:
            response = session.post(f"{site.url}/api/v1/{path}", **options)
            response.raise_for_status()
            return response.json()

        study = f"studies/{post('studies/', json={'name': 'Timed', 'team': 'alone'})['id']}/"

        def score(number: int) -> None:
            post(study + "score/", json={"text": TEXT.format(TIMES + 1 + number)})  # not a study review

        def code(number: int) -> None:
            task = wait_until(lambda: post(study + "tasks/next/")["task"], seconds=600)
            clauses = [each | {"aspect": "overall", "polarity": "neutral"} for each in task["clauses"]]
            post(f"{study}tasks/{task['id']}/submit/", json={"clauses": clauses})

        post(
            study + "imports/", files={"file": ("made-up.txt", "\n".join(map(TEXT.format, range(TIMES + 1))))}
        )
        code(0)  # waits for the parser to load
        yield Figure("Claim a review and submit it, 95th percentile", _slow(code), "ms", at_most=100)
        yield Figure("Score a sentence, 95th percentile", _slow(score), "ms", at_most=1000)


def _slow(request: Callable[[int], None]) -> float:
    times = []
    for number in range(TIMES):
        start = time.perf_counter()
        request(number)
        times.append(time.perf_counter() - start)
    return 1000 * float(np.percentile(times, 95))
