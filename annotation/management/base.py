import sys
import time
from typing import Any

from django.core.management import BaseCommand
from django.db import OperationalError, connection

from annotation.backups.upgrading import migrate

PATIENCE_SECONDS = 30


class DatabaseCommand(BaseCommand):
    """A command that sets the database up on first use."""

    requires_system_checks = []
    is_service = False  # one that may be started while the database server is still starting

    def execute(self, *args: Any, **options: Any) -> Any:
        if self.is_service and connection.vendor == "postgresql":
            _migrate_once_it_answers()
        else:
            migrate()
        return super().execute(*args, **options)


def _migrate_once_it_answers() -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while time.monotonic() < deadline:
        try:
            return migrate()
        except OperationalError as error:
            print(f"Waiting for the database: {str(error).splitlines()[0]}", file=sys.stderr)
            connection.close()
            time.sleep(3)
    return migrate()
