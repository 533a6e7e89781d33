"""Bringing a backup back. Until all of it is in, the installation stays as it was."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from zipfile import ZipFile

from django.apps import apps
from django.conf import settings
from django.db import DataError, IntegrityError, connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader

from annotation.backups import archive, tables
from annotation.backups.archive import Manifest
from annotation.errors import Refusal


def has_data() -> bool:
    """Whether there is an account or a study, in a database of any release or of none."""
    with connection.cursor() as cursor:
        present = {"auth_user", "annotation_study"} & set(connection.introspection.table_names(cursor))
        return any(cursor.execute(f"SELECT 1 FROM {table} LIMIT 1").fetchone() for table in present)


def restore(path: Path) -> Manifest:
    """Leaves the tables as the backup's release had them, for the usual migrations to bring up to date."""
    manifest = archive.checked_manifest(path)
    if not set(manifest.migrations) <= set(MigrationLoader(None).disk_migrations):
        raise archive.from_a_later_release(f"“{path}”")
    emptied = _new_sqlite_file if connection.vendor == "sqlite" else _emptied_postgresql
    with ZipFile(path) as file, archive.private_file(settings.HOME / "secret-key") as key_file:
        key = file.read(archive.SECRET_KEY)
        if os.environ.get("DRUGREVIEWS_SECRET_KEY") and key.decode() != settings.SECRET_KEY:
            raise Refusal(
                "DRUGREVIEWS_SECRET_KEY is not the backup's key, so coders' pseudonyms would change. "
                f"Unset it, or set it to what `unzip -p {path} {archive.SECRET_KEY}` prints."
            )
        key_file.write(key)
        key_file.flush()  # a full disk must show now, not after the data has been replaced
        with emptied():
            _load(file, manifest)
    return manifest


def _load(file: ZipFile, manifest: Manifest) -> None:
    executor = MigrationExecutor(connection)
    executor.migrate(manifest.migrations)
    models = tables.models_at(executor.loader, manifest.migrations)
    on_postgresql = connection.vendor == "postgresql"
    # Foreign keys are checked at the end, so their circles do no harm.
    with transaction.atomic(), connection.cursor() as cursor:
        if on_postgresql:  # migrations have just made some immediate
            cursor.execute("SET CONSTRAINTS ALL DEFERRED")
        for name, table in manifest.tables.items():
            try:
                tables.fill(models[name], table.columns, archive.read_rows(file, name))
            except (DataError, IntegrityError) as error:
                reason = str(error).partition("\n")[0]  # further lines quote the row
                raise Refusal(
                    f"This database refuses a row of {name} ({reason}). Nothing was changed."
                ) from None
            if table.last_id:
                tables.set_last_id(models[name], table.last_id)
        connection.check_constraints()


@contextmanager
def _new_sqlite_file() -> Iterator[None]:
    """The old file is never opened, since damage to it may be the reason for restoring."""
    real = connection.settings_dict["NAME"]
    with tempfile.TemporaryDirectory(dir=Path(real).parent, prefix=".unfinished-") as folder:
        connection.close()
        draft = connection.settings_dict["NAME"] = Path(folder, "db.sqlite3")
        draft.touch(mode=0o600)
        try:
            yield
            with connection.cursor() as cursor:  # closing does this too, but hides a failure
                cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        finally:
            connection.close()
            connection.settings_dict["NAME"] = real
        for suffix in ("-wal", "-shm"):
            Path(f"{real}{suffix}").unlink(missing_ok=True)
        draft.replace(real)


@contextmanager
def _emptied_postgresql() -> Iterator[None]:
    ours = ("django_", *(f"{app.label}_" for app in apps.get_app_configs()))
    with transaction.atomic(), connection.cursor() as cursor:
        for table in connection.introspection.table_names(cursor):
            if table.startswith(ours):
                cursor.execute(f"DROP TABLE {connection.ops.quote_name(table)} CASCADE")
        yield
    with connection.cursor() as cursor:  # or pages would be slow until it got round to this itself
        cursor.execute("VACUUM ANALYZE")
