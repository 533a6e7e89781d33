"""Setting the database up, and bringing it up to date after an upgrade."""

import fcntl
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path

from django.apps import apps
from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone

from annotation.backups.archive import from_a_later_release
from annotation.backups.making import back_up
from annotation.backups.restoring import has_data

KEPT_FOR = timedelta(days=30)  # not for ever, since a backup keeps reviews that are erased after it
ADVISORY_LOCK = 0x64727567  # any number that is ours alone


def migrate() -> None:
    with _alone():
        executor = MigrationExecutor(connection)
        loader = executor.loader
        replaced = {key for squashed in loader.replacements.values() for key in squashed.replaces}
        unknown = set(loader.applied_migrations) - set(loader.disk_migrations) - replaced
        if any(app in loader.migrated_apps for app, _ in unknown):
            raise from_a_later_release("The database")
        if not executor.migration_plan(loader.graph.leaf_nodes()):
            return
        if connection.vendor == "sqlite" and not connection.introspection.table_names():
            _make_tables(executor)
            return
        if connection.vendor == "sqlite" and has_data():
            _folder().mkdir(mode=0o700, exist_ok=True)
            path = _folder() / f"before-upgrade-{timezone.now():%Y-%m-%d-%H%M%S}.zip"
            print(f"Backing up to {path}, then upgrading the database.", file=sys.stderr)
            back_up(path)
        call_command("migrate", verbosity=0, skip_checks=True)


def _make_tables(executor: MigrationExecutor) -> None:
    """As the models stand. Replaying the migrations ends in the same tables, and takes ten times as long."""
    executor.recorder.ensure_schema()
    with connection.schema_editor() as editor:
        for model in apps.get_models():
            editor.create_model(model)
        for app, name in executor.loader.disk_migrations:
            executor.recorder.record_applied(app, name)


def forget_old_backups() -> None:
    for path in _folder().glob("before-upgrade-*.zip"):
        if path.stat().st_mtime < time.time() - KEPT_FOR.total_seconds():
            path.unlink()


def _folder() -> Path:
    return settings.HOME / "backups"


@contextmanager
def _alone() -> Iterator[None]:
    """Two first commands may start at once, and with PostgreSQL on different machines."""
    if connection.vendor == "sqlite":
        with (settings.HOME / "migrate.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [ADVISORY_LOCK])
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [ADVISORY_LOCK])
