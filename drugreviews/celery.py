"""The Celery app. Only workers import it: everything else just writes job rows."""

import logging
import sqlite3
import threading
import time
from contextlib import closing
from typing import Any

from celery import Celery, signals
from django.conf import settings
from django.db import close_old_connections
from kombu.transport.sqlalchemy import Transport

from annotation.jobs import running
from scoring.disagreements.finding import rescore_outdated

DISPATCH_SECONDS = 0.1
TIDY_SECONDS = 600

log = logging.getLogger(__name__)

app = Celery("drugreviews")
app.config_from_object("django.conf:settings", namespace="CELERY")
# Set here because this transport passes every option that it is given on to SQLAlchemy.
Transport.polling_interval = 0.05


@app.task(name="run_job")
def run_job(job_id: int) -> None:
    running.run(job_id)


@signals.worker_ready.connect
def start_dispatching(**_: Any) -> None:
    running.take_all_back()
    rescore_outdated()
    threading.Thread(target=dispatch, daemon=True).start()


def dispatch() -> None:
    """Sends due jobs to the broker, for as long as the worker lives."""
    tidied = time.monotonic()
    while True:
        try:
            for job_id in running.take_due():
                run_job.delay(job_id)
            if time.monotonic() > tidied + TIDY_SECONDS:
                tidied = time.monotonic()
                tidy()
        except Exception as error:
            log.warning("Jobs could not be sent, and will be tried again: %s", error)
            close_old_connections()
            time.sleep(5)
        time.sleep(DISPATCH_SECONDS)


def tidy() -> None:
    running.forget_finished()
    if settings.EMBEDDED_BROKER:  # it keeps every message that it has delivered
        with closing(sqlite3.connect(settings.BROKER_FILE, timeout=30)) as broker, broker:
            broker.execute("DELETE FROM kombu_message WHERE NOT visible")
