"""Simulated coders. They call the site as the editor does, and like it send again until they are answered."""

import random
import threading
import time
import uuid
from collections import Counter
from typing import Any

import requests

RETRY_SECONDS = 0.5

Json = dict[str, Any]


def browser_of(seat: Json) -> requests.Session:
    session, token = requests.Session(), "a" * 32
    session.trust_env = False
    session.cookies.update(seat["cookies"] | {"drugreviews_csrf": token})
    session.headers["X-CSRFToken"] = token
    return session


class Coder(threading.Thread):
    """Submits once in every `period` seconds."""

    def __init__(self, address: str, seat: Json, period: float) -> None:
        super().__init__(daemon=True)
        self.address, self.seat, self.period = address + seat["path"], seat, period
        self.browser, self.enough = browser_of(seat), threading.Event()
        self.acknowledged: dict[str, list[Json]] = {}  # clauses, by submission
        self.waits: list[float] = []  # seconds, for each submission
        self.complaints: Counter[tuple[int, str]] = Counter()  # by status and message

    def run(self) -> None:
        tasks: list[Json] = []
        pause = random.Random(self.seat["coder"]).uniform(0, self.period)
        while not self.enough.wait(pause):
            began = time.perf_counter()
            tasks = (self.submit(tasks[0]) if tasks else self.send("next/", {})).get("tasks", [])
            pause = self.period - (time.perf_counter() - began)

    def submit(self, task: Json) -> Json:
        submission = str(uuid.uuid4())
        clauses = [{"aspect": "overall", **clause, "polarity": "negative"} for clause in task["clauses"]]
        work = {"revision": 0, "seconds": 1, "submission": submission, "clauses": clauses}
        began = time.perf_counter()
        if answer := self.send(f"{task['id']}/submit/?more", work):
            self.acknowledged[submission] = clauses
        self.waits.append(time.perf_counter() - began)
        return answer

    def send(self, path: str, work: Json) -> Json:
        while True:
            try:
                response = self.browser.post(
                    self.address + path,
                    json={"coder": self.seat["coder"], "scheme": self.seat["scheme"], **work},
                    headers={"Accept": "application/json"},
                    timeout=20,
                )
            except requests.RequestException:
                self.complaints[0, "no answer"] += 1
            else:
                if response.ok:
                    return response.json()
                explained = response.headers.get("Content-Type") == "application/json"
                self.complaints[response.status_code, response.json()["error"] if explained else ""] += 1
                if response.status_code < 500:
                    return {}
            time.sleep(RETRY_SECONDS)


def set_to_work(address: str, seats: list[Json], period: float = 0.5) -> list[Coder]:
    coders = [Coder(address, seat, period) for seat in seats]
    for coder in coders:
        coder.start()
    return coders


def send_home(coders: list[Coder]) -> tuple[Json, Counter[tuple[int, str]]]:
    """Each finishes the submission in hand. Returns all that was acknowledged, and all complaints."""
    for coder in coders:
        coder.enough.set()
    for coder in coders:
        coder.join(120)
    acknowledged = {key: clauses for coder in coders for key, clauses in coder.acknowledged.items()}
    return acknowledged, sum((coder.complaints for coder in coders), Counter())
