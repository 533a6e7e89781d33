"""A real `drugreviews serve`, with its worker, on a folder and a database of its own."""

import os
import re
import signal
import subprocess
import sys
import time
import uuid
from contextlib import contextmanager
from urllib.parse import urlsplit

import psycopg
import requests


class Site:
    def __init__(self, environment, program):
        self.environment, self.program = environment, program

    def run(self, *arguments, check=True):
        """Runs a command on this site's data."""
        result = subprocess.run(
            [*self.program, *map(str, arguments)], env=self.environment, capture_output=True, text=True
        )
        assert not (check and result.returncode), result.stderr
        return result

    @contextmanager
    def serving(self, *options):
        """Inside, the site has a `url`, a `first_account_link` (None once there is one) and a `process`."""
        self.process = subprocess.Popen(
            [*self.program, "serve", "--port=0", *options], env=self.environment, stdout=subprocess.PIPE
        )
        try:
            # One read takes all that `serve` prints, since it flushes once.
            links = re.findall(r"http://\S+", self.process.stdout.read1().decode())
            assert links, "serve did not start"
            self.url, self.first_account_link = links[0].rstrip("/"), (links[1:] or [None])[0]
            requests.get(f"{self.url}/healthz", timeout=120).raise_for_status()
            yield self
        finally:
            self.process.send_signal(signal.SIGINT)
            self.process.communicate(timeout=30)


@contextmanager
def new_site(home, program=(sys.executable, "-m", "drugreviews"), **variables):
    """With DATABASE_URL set, the site gets a new database on that server."""
    environment = os.environ | {"DRUGREVIEWS_HOME": str(home)} | variables
    for name in ("DJANGO_SETTINGS_MODULE", "DJANGO_ALLOW_ASYNC_UNSAFE", "PYTHONUNBUFFERED"):
        environment.pop(name, None)
    server = environment.get("DATABASE_URL")
    if not server:
        yield Site(environment, program)
        return
    name = f"test_site_{uuid.uuid4().hex}"
    with psycopg.connect(server, autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE {name}")
        try:
            yield Site(environment | {"DATABASE_URL": urlsplit(server)._replace(path=name).geturl()}, program)
        finally:
            admin.execute(f"DROP DATABASE {name} WITH (FORCE)")


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited too long"
        time.sleep(0.2)
    return result
