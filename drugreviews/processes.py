"""The site's processes. None outlives its parent, even if that is killed outright."""

import fcntl
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.conf import settings

from annotation.errors import Refusal

PARENT = "DRUGREVIEWS_PARENT"


def start(module: str, *arguments: str, **options: Any) -> subprocess.Popen[bytes]:
    # -P keeps the current folder's files from standing in for our modules.
    command = [sys.executable, "-P", "-m", module, *arguments]
    environment = os.environ | {PARENT: str(os.getpid())}
    return subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL, **options)


def end_with_starter() -> None:
    """Ties this process to the one that called `start`, if any did. That may have died already."""
    if starter := os.environ.pop(PARENT, None):
        end_with_parent(int(starter))


def end_with_parent(parent: int) -> None:
    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os.kill(os.getpid(), signal.SIGKILL)  # all work is safe against this, and a job may take hours

    threading.Thread(target=watch, daemon=True).start()


@contextmanager
def running_here() -> Iterator[None]:
    """Keeps `restore` from replacing the data under a site or worker."""
    with (settings.HOME / "running.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_SH)
        yield


@contextmanager
def nothing_running() -> Iterator[None]:
    with (settings.HOME / "running.lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise Refusal("The site or a worker is running on this data. Stop it first.") from None
        yield
