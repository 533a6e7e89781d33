"""The real commands. With DATABASE_URL set, backups go from SQLite into PostgreSQL and back."""

import json
import shutil
import stat
import threading
from zipfile import ZipFile

import pytest
from django.db import connection

from annotation.backups import archive, making, tables
from annotation.errors import Refusal
from tests.making import add_review
from tests.site import new_site

FILL = r"""
import uuid
from django.db.models import JSONField, Value
from drugreviews.demo.loading import load_demo
from scoring.models.parses import Parse
study = load_demo()
User.objects.create_superuser("mia")
Review.objects.filter(pk=1).update(rating=0.1 + 0.2, drug="💊\t\\N\r\n'", extra={"a": [None, 1e-7, "\\é"]})
Coding.objects.filter(pk=1).update(submission=uuid.uuid4())
Parse.objects.create(review_id=1, data=bytes(range(256)))
Job.objects.create(kind="null", result=Value(None, JSONField()))
Job.objects.create(pk=900, kind="gone").delete()
"""
EVERYTHING = """
import json
from django.apps import apps
from django.conf import settings
from django.db.models import JSONField, Value
plain = lambda value: bytes(value).hex() if isinstance(value, bytes | memoryview) else str(value)
rows = {
    model._meta.label: sorted(
        json.dumps(row, sort_keys=True, default=plain)
        for row in model._base_manager.values_list()
    )
    for model in apps.get_models(include_auto_created=True)
}
nulls = Job.objects.filter(result=Value(None, JSONField())).count()
print(json.dumps([rows, nulls, settings.SECRET_KEY, Job.objects.create(kind="next").pk]))
Job.objects.filter(kind="next").delete()
"""
FROM_THE_FUTURE = """
from django.db.migrations.recorder import MigrationRecorder
MigrationRecorder.Migration.objects.create(app="annotation", name="9999_later")
"""


def everything(site):
    return json.loads(site.run("shell", "-v0", "-c", EVERYTHING).stdout)


@pytest.fixture(scope="module")
def backed_up(tmp_path_factory):
    folder = tmp_path_factory.mktemp("backed_up")
    with new_site(folder / "home", DATABASE_URL="") as site:
        site.run("migrate", "--skip-checks")
        site.run("shell", "-c", FILL)
        site.run("backup", folder / "backup.zip")
        return folder / "backup.zip", everything(site)


def test_every_value_the_key_and_the_next_id_come_back(backed_up, tmp_path):
    file, before = backed_up
    assert (before[1], before[3]) == (1, 901)
    with new_site(tmp_path / "home") as site:
        site.run("restore", file)
        assert everything(site) == before
        assert "--overwrite" in site.run("restore", file, check=False).stderr
        site.run("backup", tmp_path / "again.zip")
        site.run("restore", "--overwrite", tmp_path / "again.zip")
        after = everything(site)
    assert len(after[0].pop("annotation.Event")) == len(before[0]["annotation.Event"]) + 1
    assert after[0].items() <= before[0].items()
    assert {stat.S_IMODE(path.stat().st_mode) for path in (file, tmp_path / "home" / "secret-key")} == {0o600}


def test_a_ruined_database_can_be_restored_over_and_a_failed_restore_changes_nothing(backed_up, tmp_path):
    file, before = backed_up
    broken = tmp_path / "broken.zip"
    with ZipFile(file) as source, ZipFile(broken, "w") as copy:
        for name in source.namelist():
            copy.writestr(name, b"" if name == "tables/annotation_member" else source.read(name))
    (tmp_path / "db.sqlite3").write_bytes(b"ruined" * 1000)
    with new_site(tmp_path) as site:
        site.run("restore", "--overwrite", file)
        assert site.run("restore", "--overwrite", broken, check=False).returncode == 1
        assert everything(site) == before


def test_damage_anywhere_in_the_file_is_refused_or_harmless(backed_up, tmp_path):
    def contents(path):
        with ZipFile(path) as file:
            return {name: file.read(name) for name in file.namelist()}

    whole, damaged = backed_up[0].read_bytes(), tmp_path / "damaged.zip"
    for place in range(0, len(whole), len(whole) // 150):
        damaged.write_bytes(whole[:place])
        with pytest.raises(Refusal, match="damaged"):
            archive.checked_manifest(damaged)
        damaged.write_bytes(whole[:place] + bytes([whole[place] ^ 255]) + whole[place + 1 :])
        try:
            archive.checked_manifest(damaged)
        except Refusal:
            continue
        assert contents(damaged) == contents(backed_up[0])


def test_a_backup_replaces_neither_another_file_nor_a_good_backup_by_an_empty_one(backed_up, tmp_path):
    (tmp_path / "thesis.docx").write_text("Three years of work")
    shutil.copy(backed_up[0], tmp_path / "nightly.zip")
    with new_site(tmp_path / "home") as site:
        for name in ("thesis.docx", "nightly.zip"):
            assert "not replaced" in site.run("backup", tmp_path / name, check=False).stderr


def test_an_upgrade_backs_up_first_and_that_backup_opens_after_it(backed_up, tmp_path):
    with new_site(tmp_path / "home", DATABASE_URL="") as site:
        site.run("restore", backed_up[0])
        site.run("migrate", "sessions", "zero", "--skip-checks")
        assert "Backing up to" in site.run("export", "Demo study").stderr
    (earlier,) = (tmp_path / "home" / "backups").iterdir()
    assert "django_session" not in archive.checked_manifest(earlier).tables
    with new_site(tmp_path / "other") as site:
        site.run("restore", earlier)
        assert everything(site)[0]["annotation.Coding"] == backed_up[1][0]["annotation.Coding"]
        site.run("shell", "-c", FROM_THE_FUTURE)
        assert "later release" in site.run("export", "Demo study", check=False).stderr


def test_a_backup_is_of_one_moment_and_holds_no_writer_up(transactional_db, manager, tmp_path, monkeypatch):
    add_review(manager)
    rows_of = tables.rows_of

    def add(model):
        add_review(manager, f"Written during {model._meta.label}.")
        connection.close()

    def with_work_going_on(model):
        writer = threading.Thread(target=add, args=[model])
        writer.start()
        writer.join()
        return rows_of(model)

    monkeypatch.setattr(tables, "rows_of", with_work_going_on)
    saved = making.back_up(tmp_path / "backup.zip").tables
    assert (saved["annotation_review"].rows, saved["annotation_suggestion"].rows) == (1, 1)
    assert manager.study.reviews.count() == 1 + len(saved)
