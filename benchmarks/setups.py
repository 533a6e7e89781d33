"""The two set-ups, made of processes that are started here, and the ways to break each."""

import os
import shutil
import socket
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from random import Random
from typing import Any

import msgspec
import psutil
import psycopg
import requests

DRUGREVIEWS = [sys.executable, "-m", "drugreviews"]
PATIENCE_SECONDS = 1800
Fault = Callable[[Random], None]


def wait_until(condition: Callable[[], Any], seconds: float = PATIENCE_SECONDS) -> bool:
    deadline = time.monotonic() + seconds
    while not (met := bool(condition())) and time.monotonic() < deadline:
        time.sleep(0.1)
    return met


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def alive(process: psutil.Process) -> bool:
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def shell(module: str, call: str) -> list[str]:
    """A command that prints, as JSON, the result of a call to one of the module's functions."""
    code = f"import json; from {module} import *; print(json.dumps({call}))"
    return [*DRUGREVIEWS, "shell", "--no-imports", "-c", code]


class Default:
    """`serve` alone. The database and the broker are files, so they die with whichever process does."""

    name = "SQLite"

    def __init__(self, folder: Path, log: Path) -> None:
        self.folder, self.log, self.port = folder, log, free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.environment = os.environ | {
            "DRUGREVIEWS_HOME": str(folder / "home"),
            "DATABASE_URL": "",
            "CELERY_BROKER_URL": "",
            "DRUGREVIEWS_SECRET_KEY": "made up for this benchmark",
            "PYTHONPATH": str(Path(__file__).parents[1]),
        }
        self.started: dict[str, tuple[psutil.Popen, list[str], dict[str, str]]] = {}
        self.orphans: list[psutil.Process] = []

    def prepare(self) -> None:
        self.run([*DRUGREVIEWS, "migrate", "--skip-checks"])

    def start(self) -> None:
        self.launch("serve", [*DRUGREVIEWS, "serve", f"--port={self.port}"])

    def launch(self, name: str, command: list[str], **variables: str) -> None:
        with self.log.open("a") as log:
            process = psutil.Popen(command, env=self.environment | variables, stdout=log, stderr=log)
        self.started[name] = process, command, variables

    def kill(self, name: str) -> None:
        """Kills this process alone: ending its children is the product's business."""
        process = self.started[name][0]
        with suppress(psutil.NoSuchProcess):
            children = process.children(recursive=True)
            process.kill()
            process.wait()
            wait_until(lambda: not any(map(alive, children)), 30)
            self.orphans += filter(alive, children)

    def kill_and_start(self, name: str) -> None:
        self.kill(name)
        _, command, variables = self.started[name]
        self.launch(name, command, **variables)

    def kill_below(self, name: str, word: str, chance: Random) -> None:
        """Kills one of the descendants that have `word` in their command: a parent, or one of its pool."""

        def kill_one() -> bool:
            with suppress(psutil.NoSuchProcess, IndexError):
                below = self.started[name][0].children(recursive=True)
                chance.choice([each for each in below if word in each.cmdline()]).kill()
                return True
            return False

        assert wait_until(kill_one, 120), f"no {word} process"

    def faults(self) -> dict[str, Fault]:
        return {
            "web process": lambda chance: self.kill_below("serve", "gunicorn", chance),
            "worker process": lambda chance: self.kill_below("serve", "worker", chance),
            "all of serve": lambda _: self.kill_and_start("serve"),
        }

    def close(self) -> None:
        for name in reversed(self.started):
            self.kill(name)
        for process in filter(alive, self.orphans):
            process.kill()

    def run(self, command: list[str]) -> str:
        result = subprocess.run(
            command, env=self.environment, cwd=self.folder, capture_output=True, text=True
        )
        assert not result.returncode, result.stderr
        return result.stdout

    def ask(self, module: str, call: str) -> Any:
        return msgspec.json.decode(self.run(shell(module, call)))

    def answers(self) -> bool:
        with suppress(requests.RequestException):
            return requests.get(f"{self.url}/healthz", timeout=30).ok
        return False

    def settle(self) -> bool:
        unfinished = "SELECT 1 FROM annotation_job WHERE state IN ('queued', 'running')"
        return wait_until(lambda: not self.query(unfinished))

    def query(self, sql: str) -> list[Any]:
        with closing(sqlite3.connect(self.folder / "home" / "db.sqlite3", timeout=60)) as database:
            return database.execute(sql).fetchall()

    def sound(self) -> bool:
        return self.query("PRAGMA integrity_check") == [("ok",)] and not self.query(
            "PRAGMA foreign_key_check"
        )


class Shared(Default):
    """PostgreSQL, Redis, a web server, and a worker that shares no folder with it."""

    name = "PostgreSQL"

    def prepare(self) -> None:
        self.data, database_port, self.broker_port = self.folder / "postgres", free_port(), free_port()
        self.data.mkdir(mode=0o700)
        if os.getuid() == 0:
            shutil.chown(self.data, "postgres")
        self.postgres(
            "initdb", "--username=postgres", "--auth=trust", "--encoding=UTF8", "--locale=C.UTF-8", "-k"
        )
        with (self.data / "postgresql.conf").open("a") as settings:
            settings.write(f"port = {database_port}\nunix_socket_directories = ''\n")
        self.restart_database()
        self.environment |= {
            "DATABASE_URL": f"postgres://postgres@127.0.0.1:{database_port}/postgres",
            "CELERY_BROKER_URL": f"redis://127.0.0.1:{self.broker_port}/0",
            "DRUGREVIEWS_WEB_PROCESSES": "4",  # as docs/deploying.md and compose.yaml have it
        }
        super().prepare()

    def postgres(self, program: str, *options: str, check: bool = True) -> None:
        newest = max(Path("/usr/lib/postgresql").glob("*/bin"), key=lambda path: float(path.parent.name))
        command = [str(newest / program), *options, f"--pgdata={self.data}"]
        user = "postgres" if os.getuid() == 0 else None  # it will not run as root
        with self.log.open("a") as log:
            subprocess.run(command, user=user, cwd="/", stdout=log, stderr=log, check=check)

    def restart_database(self) -> None:
        """With no checkpoint, so that it has to recover as after a crash."""
        self.postgres("pg_ctl", "stop", "--mode=immediate", check=False)
        self.postgres("pg_ctl", "start")

    def start(self) -> None:
        where = ["--bind", "127.0.0.1", "--port", str(self.broker_port), "--dir", str(self.folder)]
        self.launch("broker", ["redis-server", *where, "--save", ""])
        self.launch("serve", [*DRUGREVIEWS, "serve", "--no-worker", f"--port={self.port}"])
        self.launch("worker", [*DRUGREVIEWS, "worker"], DRUGREVIEWS_HOME=str(self.folder / "elsewhere"))

    def faults(self) -> dict[str, Fault]:
        return super().faults() | {
            "worker process": lambda chance: self.kill_below("worker", "worker", chance),
            "whole worker": lambda _: self.kill_and_start("worker"),
            "broker": lambda _: self.kill_and_start("broker"),
            "database": lambda _: self.restart_database(),
        }

    def close(self) -> None:
        super().close()
        self.postgres("pg_ctl", "stop", "--mode=immediate", check=False)

    def query(self, sql: str) -> list[Any]:
        with psycopg.connect(self.environment["DATABASE_URL"]) as database:
            return database.execute(sql).fetchall()

    def sound(self) -> bool:
        with psycopg.connect(self.environment["DATABASE_URL"]) as database:
            database.execute("CREATE EXTENSION IF NOT EXISTS amcheck")
        return not self.query("SELECT 1 FROM pg_class, verify_heapam(oid) WHERE relkind = 'r'")


@contextmanager
def new(kind: type[Default], disk: str = "") -> Iterator[Default]:
    """With `disk`, its data is on a file system of that size."""
    with tempfile.TemporaryDirectory() as scratch:
        folder, log = Path(scratch, "data"), Path(scratch, "log")
        folder.mkdir()
        Path(scratch).chmod(0o755)  # PostgreSQL runs as another user
        if disk:
            subprocess.run(["mount", "-t", "tmpfs", "-o", f"size={disk}", "faults", folder], check=True)
        try:
            with closing(kind(folder, log)) as setup:
                setup.prepare()
                yield setup
        except Exception:
            print(log.read_text()[-4000:], file=sys.stderr)
            raise
        finally:
            if disk:
                subprocess.run(["umount", "--lazy", folder], check=True)
