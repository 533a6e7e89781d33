from typing import Any

from django.core.management import BaseCommand

from annotation.backups.upgrading import migrate


class DatabaseCommand(BaseCommand):
    """A command that sets the database up on first use."""

    requires_system_checks = []

    def execute(self, *args: Any, **options: Any) -> Any:
        migrate()
        return super().execute(*args, **options)
