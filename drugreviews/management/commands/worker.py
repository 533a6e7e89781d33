import os
from argparse import SUPPRESS, ArgumentParser
from typing import Any

from annotation.jobs import running
from annotation.management.base import DatabaseCommand
from drugreviews.processes import running_here
from scoring.language.concepts import ensure_index
from scoring.language.parser import ensure_model


class Command(DatabaseCommand):
    help = "Runs a Celery worker alone. `serve` already includes one."
    is_service = True

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--job", type=int, help=SUPPRESS)  # how a worker starts a long job's process

    def handle(self, *, job: int | None, **options: Any) -> None:
        os.nice(7)  # so that pages come first; a long job's process inherits this, and steps back again
        if job:
            running.run(job, give_way=False)
            return

        from drugreviews.celery import app

        ensure_model()
        ensure_index()
        quiet = ["--without-gossip", "--without-mingle", "--without-heartbeat"]
        with running_here():
            app.start(["--quiet", "worker", "--loglevel=WARNING", *quiet])
