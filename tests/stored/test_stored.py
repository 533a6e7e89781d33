"""Each release's database and backup, as they were saved then, open whole today."""

import gzip
import json
from pathlib import Path

import pytest

from annotation.backups.archive import checked_manifest
from tests.site import new_site

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/backup.zip"))
OPEN_EVERYTHING = """
import json
from django.apps import apps
from django.test import Client
client = Client(headers={"host": "localhost"})
signed_in = client.post("/sign-in/", {"username": "mia", "password": "a made-up password"})
assert signed_in.status_code == 302
for page in ["", "reviews/", "agreement/", "releases/", "codebook/", "jobs/"]:
    assert client.get(Study.objects.get().get_absolute_url() + page, follow=True).status_code == 200, page
assert all(parse.tree() for parse in apps.get_model("scoring", "Parse").objects.all())
assert all(row.review.drug.casefold() in row.about for row in Disagreement.objects.all())
print(json.dumps({model._meta.db_table: len(list(model.objects.all())) for model in apps.get_models()}))
"""


def holds(now, then):
    """Later releases may add keys, and nothing else."""
    if isinstance(then, dict):
        return all(key in now and holds(now[key], value) for key, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then))
    return now == then


def assert_whole(site, release):
    for what in ("gold", "codings"):
        now = site.run("export", "Demo study", "--what", what).stdout.splitlines()
        then = gzip.decompress((release / f"{what}.jsonl.gz").read_bytes()).splitlines()
        assert then
        assert holds(list(map(json.loads, now)), list(map(json.loads, then)))
    counts = json.loads(site.run("shell", "-c", OPEN_EVERYTHING).stdout.splitlines()[-1])
    tables = checked_manifest(release / "backup.zip").tables
    assert [name for name in counts.keys() & tables.keys() if counts[name] < tables[name].rows] == []


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
def test_a_stored_database_opens_whole(release, tmp_path):
    (tmp_path / "db.sqlite3").write_bytes(gzip.decompress((release / "db.sqlite3.gz").read_bytes()))
    with new_site(tmp_path, DATABASE_URL="") as site:
        assert_whole(site, release)


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
def test_a_stored_backup_restores_whole(release, tmp_path):
    with new_site(tmp_path) as site:
        site.run("restore", release / "backup.zip")
        assert_whole(site, release)
