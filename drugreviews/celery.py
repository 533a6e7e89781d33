"""The Celery app. Only workers import it: everything else just writes job rows."""

import logging
import os
import sqlite3
import threading
import time
from collections.abc import Callable
from contextlib import closing
from typing import Any

from celery import Celery, signals
from django.conf import settings
from django.db import Error, connection
from kombu.transport.sqlalchemy import Transport

from annotation.backups.upgrading import forget_old_backups
from annotation.imports.uploads import discard_abandoned
from annotation.jobs import leases, running, workers
from annotation.studies.deleting import queue_purges
from drugreviews import processes
from scoring.disagreements.finding import rescore_outdated

DISPATCH_SECONDS = 0.1
TIDY_SECONDS = 600
RETRY_SECONDS = 2
MAIN_PROCESS = os.getpid()

log = logging.getLogger(__name__)

app = Celery("drugreviews")
app.config_from_object("django.conf:settings", namespace="CELERY")
# Set here because this transport passes every option that it is given on to SQLAlchemy.
Transport.polling_interval = 0.05


@app.task(name="run_job")
def run_job(job_id: int) -> None:
    try:
        running.run_urgent()
        running.run(job_id)
        running.run_urgent()
    except Error as error:
        log.warning("Job %s was interrupted, and will be sent again: %s", job_id, type(error).__name__)
        connection.close()


@signals.worker_process_init.connect
def set_up_pool_process(**_: Any) -> None:
    # Each process of the pool has a core to itself; more threads would only fight over them.
    for library in ("OMP", "OPENBLAS"):
        os.environ.setdefault(f"{library}_NUM_THREADS", "1")
    processes.end_with_parent(MAIN_PROCESS)


@signals.worker_ready.connect
def start_chores(**_: Any) -> None:
    for chore, seconds in [
        (start_up, None),
        (dispatch, DISPATCH_SECONDS),
        (run_a_long_job, 1),
        (leases.free_from_the_dead, 1),
        (workers.beat, workers.BEAT_SECONDS),
        (tidy, TIDY_SECONDS),
    ]:
        threading.Thread(target=repeat, args=(chore, seconds), daemon=True).start()


def repeat(chore: Callable[[], None], seconds: float | None) -> None:
    """Every so many seconds or, with none, until it has worked once."""
    while True:
        try:
            chore()
            if seconds is None:
                connection.close()
                return
            time.sleep(seconds)
        except Exception as error:
            log.warning("The worker's %s failed, and will be tried again: %s", chore.__name__, error)
            connection.close()
            time.sleep(RETRY_SECONDS)


def start_up() -> None:
    leases.start_afresh()
    rescore_outdated()


def dispatch() -> None:
    for job_id in leases.take_due():
        run_job.delay(job_id)


def run_a_long_job() -> None:
    """One at a time, outside the pool: that stays free for short jobs, and the memory comes back."""
    if job_id := next(leases.take_due(long=True), None):
        processes.start("drugreviews", "worker", f"--job={job_id}").wait()


def tidy() -> None:
    running.forget_finished()
    workers.forget_dead()
    queue_purges()
    discard_abandoned()
    forget_old_backups()
    if settings.EMBEDDED_BROKER:  # it keeps every message that it has delivered
        with closing(sqlite3.connect(settings.BROKER_FILE, timeout=30)) as broker, broker:
            broker.execute("DELETE FROM kombu_message WHERE NOT visible")
