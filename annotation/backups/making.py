"""Backing the whole installation up."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec
from django.conf import settings
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

from annotation.backups import archive, tables
from annotation.backups.archive import Manifest, Table


def back_up(path: Path) -> Manifest:
    with archive.writing(path) as file, _one_moment():
        loader = MigrationLoader(connection)
        manifest = Manifest(archive.FORMAT, timezone.now(), _latest_applied(loader), {})
        for name, model in tables.models_at(loader, manifest.migrations).items():
            count = archive.write_rows(file, name, tables.rows_of(model))
            manifest.tables[name] = Table(list(tables.fields_of(model)), count, tables.last_id(model))
        file.writestr(archive.SECRET_KEY, settings.SECRET_KEY)
        file.writestr(archive.MANIFEST, msgspec.json.encode(manifest))
    return archive.checked_manifest(path)


@contextmanager
def _one_moment() -> Iterator[None]:
    """Reads see the database as it was at the first. Unlike `atomic` on SQLite, this holds no writer up."""
    on_sqlite = connection.vendor == "sqlite"
    with connection.cursor() as cursor:
        cursor.execute("BEGIN DEFERRED" if on_sqlite else "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def _latest_applied(loader: MigrationLoader) -> list[tuple[str, str]]:
    applied = set(loader.applied_migrations) & set(loader.graph.nodes)
    return sorted(
        key
        for key in applied
        if not any(
            child.key in applied and child.key[0] == key[0] for child in loader.graph.node_map[key].children
        )
    )
