"""Simulated coders. They call the site as the editor does, and like it send again until they are answered."""

import threading
import uuid
from collections import Counter
from typing import Any

import requests

PAUSE_SECONDS = 0.5


class Coder(threading.Thread):
    def __init__(self, address: str, seat: dict[str, Any], pause: float = PAUSE_SECONDS) -> None:
        super().__init__(daemon=True)
        self.address, self.seat, self.pause = address + seat["path"], seat, pause
        self.enough = threading.Event()
        self.acknowledged: dict[str, list[dict[str, Any]]] = {}  # clauses, by submission
        self.complaints: Counter[tuple[int, str]] = Counter()  # by status and message

    def run(self) -> None:
        tasks: list[dict[str, Any]] = []
        while not self.enough.wait(self.pause):
            if not tasks:
                tasks = self.send("next/", {}).get("tasks", [])
                continue
            submission = str(uuid.uuid4())
            clauses = [
                {"aspect": "overall", **clause, "polarity": "negative"} for clause in tasks[0]["clauses"]
            ]
            work = {"revision": 0, "seconds": 1, "submission": submission, "clauses": clauses}
            if answer := self.send(f"{tasks[0]['id']}/submit/?more", work):
                self.acknowledged[submission] = clauses
            tasks = answer.get("tasks", [])

    def send(self, path: str, work: dict[str, Any]) -> dict[str, Any]:
        token = "a" * 32
        while True:
            try:
                response = requests.post(
                    self.address + path,
                    json={"coder": self.seat["coder"], "scheme": self.seat["scheme"], **work},
                    cookies={"drugreviews_session": self.seat["session"], "drugreviews_csrf": token},
                    headers={"Accept": "application/json", "X-CSRFToken": token},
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
            threading.Event().wait(PAUSE_SECONDS)


def set_to_work(address: str, seats: list[dict[str, Any]], pause: float = PAUSE_SECONDS) -> list[Coder]:
    coders = [Coder(address, seat, pause) for seat in seats]
    for coder in coders:
        coder.start()
    return coders


def send_home(coders: list[Coder]) -> tuple[dict[str, Any], Counter[tuple[int, str]]]:
    """Each finishes the submission in hand. Returns all that was acknowledged, and all complaints."""
    for coder in coders:
        coder.enough.set()
    for coder in coders:
        coder.join(120)
    acknowledged = {key: clauses for coder in coders for key, clauses in coder.acknowledged.items()}
    return acknowledged, sum((coder.complaints for coder in coders), Counter())
