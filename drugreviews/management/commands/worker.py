import os
from typing import Any

from annotation.management.base import DatabaseCommand


class Command(DatabaseCommand):
    help = "Runs a Celery worker alone. `serve` already includes one."

    def handle(self, **options: Any) -> None:
        # Each process of the pool has a core to itself; more threads would only fight over them.
        for library in ("OMP", "OPENBLAS"):
            os.environ.setdefault(f"{library}_NUM_THREADS", "1")

        from drugreviews.celery import app

        quiet = ["--without-gossip", "--without-mingle", "--without-heartbeat"]
        app.start(["--quiet", "worker", "--loglevel=WARNING", *quiet])
