import os
import signal
import socket
import subprocess
import sys
import threading
from argparse import ArgumentParser
from contextlib import suppress
from typing import Any

import psutil
from django.conf import settings
from django.db import connection
from django.urls import reverse

from annotation.errors import Refusal
from annotation.management.base import DatabaseCommand
from drugreviews.accounts.first import first_account_token
from drugreviews.demo.loading import load_demo
from scoring.language.concepts import ensure_index
from scoring.language.parser import ensure_model

EVERY_ADDRESS = ("0.0.0.0", "::")
GUNICORN = "--workers=2 --threads=8 --preload --graceful-timeout=3 --no-control-socket --log-level=warning"


class Command(DatabaseCommand):
    help = "Runs the site and its worker, until Ctrl-C."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--demo", action="store_true", help="add a study of made-up reviews")
        parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 lets other computers connect")
        parser.add_argument("--port", type=int, default=8000)

    def handle(self, *, demo: bool, host: str, port: int, **options: Any) -> None:
        ensure_model()
        ensure_index()
        if demo:
            load_demo()
        with listen(host, port) as listener:
            name = f"[{host}]" if ":" in host else host
            os.environ.setdefault("DRUGREVIEWS_HOSTS", "*" if host in EVERY_ADDRESS else name)
            name = socket.gethostname() if host in EVERY_ADDRESS else name
            self.announce(settings.PUBLIC_URL or f"http://{name}:{listener.getsockname()[1]}")
            connection.close()
            web = ["gunicorn", *GUNICORN.split(), f"--bind=fd://{listener.fileno()}", "drugreviews.wsgi"]
            supervise(web, ["drugreviews", "worker"], listener)

    def announce(self, address: str) -> None:
        self.stdout.write(f"drugreviews is at {address}/")
        if token := first_account_token():
            self.stdout.write(f"Create the first account: {address}{reverse('first_account', args=[token])}")
        self.stdout.flush()
        print(f"Its data is in {settings.HOME}. Ctrl-C stops it.", file=sys.stderr)


def listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, OverflowError) as error:
        reason = getattr(error, "strerror", str(error)).partition(" (")[0]
        raise Refusal(f"Cannot listen on {host}:{port}: {reason}. Choose another --port or --host.") from None


def supervise(web_command: list[str], worker_command: list[str], listener: socket.socket) -> None:
    """Runs both, restarting one that dies, until told to stop."""
    stop = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda *_: stop.set())

    def start(command: list[str], **options: Any) -> psutil.Popen:
        # -P keeps the current folder's files from standing in for our modules.
        return psutil.Popen([sys.executable, "-P", "-m", *command], stdout=subprocess.DEVNULL, **options)

    web, worker = start(web_command, pass_fds=[listener.fileno()]), start(worker_command)
    try:
        while not stop.wait(2):
            if web.poll() is not None:
                web = start(web_command, pass_fds=[listener.fileno()])
            if worker.poll() is not None:
                worker = start(worker_command)
    finally:
        web.terminate()  # it answers the requests in hand first
        kill_with_children(worker)  # jobs carry on from their last step
        web.wait()


def kill_with_children(parent: psutil.Popen) -> None:
    with suppress(psutil.NoSuchProcess):
        parent.suspend()  # or it would replace the children
        for process in [*parent.children(recursive=True), parent]:
            with suppress(psutil.NoSuchProcess):
                process.kill()
    parent.wait()
