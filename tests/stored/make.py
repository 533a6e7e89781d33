"""Adds today's format to this folder: `python -m tests.stored.make NAME`.

Run it at each release. Keep the earlier files as they are: they prove that upgrades lose nothing.
"""

import gzip
import sqlite3
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from tests.site import new_site

HERE = Path(__file__).parent
FILL = """
from annotation.jobs.running import run_pending
from drugreviews.demo.loading import load_demo
User.objects.create_superuser("mia", password="a made-up password")
run_pending(load_demo())
assert not Job.objects.exclude(state="done").exists()
"""


def make(name):
    folder = HERE / name
    folder.mkdir(exist_ok=True)
    with (
        tempfile.TemporaryDirectory() as home,
        new_site(home, DATABASE_URL="", DRUGREVIEWS_SECRET_KEY="a made-up key, for this test alone") as site,
    ):
        site.run("migrate", "--skip-checks")
        site.run("shell", "-c", FILL)
        for what in ("gold", "codings"):
            lines = site.run("export", "Demo study", "--what", what).stdout
            (folder / f"{what}.jsonl.gz").write_bytes(gzip.compress(lines.encode(), mtime=0))
        site.run("backup", folder / "backup.zip")
        with closing(sqlite3.connect(Path(home, "db.sqlite3"))) as database:
            database.execute("VACUUM")
        (folder / "db.sqlite3.gz").write_bytes(gzip.compress(Path(home, "db.sqlite3").read_bytes(), mtime=0))


if __name__ == "__main__":
    make(sys.argv[1])
