import os
import signal
import socket
import subprocess
import sys
import threading
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.db import connection
from django.urls import reverse

from annotation.errors import Refusal
from annotation.management.base import DatabaseCommand
from drugreviews import processes
from drugreviews.accounts.first import first_account_token
from drugreviews.demo.loading import load_demo
from scoring.language.concepts import ensure_index
from scoring.language.parser import ensure_model

EVERY_ADDRESS = ("0.0.0.0", "::")


class Command(DatabaseCommand):
    help = "Runs the site and its worker, until Ctrl-C."
    is_service = True

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--demo", action="store_true", help="add a study of made-up reviews")
        parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 lets other computers connect")
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--no-worker", action="store_true", help="for when workers run elsewhere")

    def handle(self, *, demo: bool, host: str, port: int, no_worker: bool, **options: Any) -> None:
        if not no_worker:
            ensure_model()
            ensure_index()
        if demo:
            load_demo()
        with processes.running_here(), listen(host, port) as listener:
            name = f"[{host}]" if ":" in host else host
            if not settings.PUBLIC_URL:
                os.environ.setdefault("DRUGREVIEWS_HOSTS", "*" if host in EVERY_ADDRESS else name)
            name = socket.gethostname() if host in EVERY_ADDRESS else name
            self.announce(settings.PUBLIC_URL or f"http://{name}:{listener.getsockname()[1]}")
            connection.close()
            where = [f"--workers={settings.WEB_PROCESSES}", f"--bind=fd://{listener.fileno()}"]
            web = ["gunicorn", "--config=python:drugreviews.web_server", *where]
            supervise([web] if no_worker else [web, ["drugreviews", "worker"]], listener)

    def announce(self, address: str) -> None:
        self.stdout.write(f"drugreviews is at {address}/")
        if token := first_account_token():
            self.stdout.write(f"Create the first account: {address}{reverse('first_account', args=[token])}")
        self.stdout.flush()
        where = settings.HOME if connection.vendor == "sqlite" else "PostgreSQL"
        print(f"Its data is in {where}. Ctrl-C stops it.", file=sys.stderr)


def listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, OverflowError) as error:
        reason = getattr(error, "strerror", str(error)).partition(" (")[0]
        raise Refusal(f"Cannot listen on {host}:{port}: {reason}. Choose another --port or --host.") from None


def supervise(commands: list[list[str]], listener: socket.socket) -> None:
    """Runs the web server and any worker, restarting one that dies, until told to stop."""
    stop = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda *_: stop.set())

    def start(command: list[str]) -> subprocess.Popen[bytes]:
        return processes.start(*command, pass_fds=[listener.fileno()] if command is commands[0] else [])

    children = list(map(start, commands))
    try:
        while not stop.wait(1):
            children = [
                child if child.poll() is None else start(command)
                for child, command in zip(children, commands, strict=True)
            ]
    finally:
        web, *workers = children
        web.terminate()  # it answers the requests in hand first
        for worker in workers:
            worker.kill()  # jobs carry on from their last step
        for child in children:
            child.wait()
