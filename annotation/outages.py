"""Faults of the machine, as opposed to the program, in words that a user can act on."""

import errno

from django.db import InterfaceError, OperationalError

DISK_FULL = (
    "The server's disk is full, so this could not be saved. What was saved before is safe. "
    "Try again once whoever runs this site has made room."
)
NO_DATABASE = "The database cannot be used just now. What was saved before is safe. Try again in a moment."
POSTGRESQL_DISK_FULL = "53100"
# SQLite meets a full disk as one of the last two when it opens a database that nobody else has open.
SQLITE_DISK_FULL = ("SQLITE_FULL", "SQLITE_IOERR_SHMSIZE", "SQLITE_IOERR_WRITE")


def disk_is_full(error: BaseException) -> bool:
    cause = error.__cause__ or error  # Django wraps the database driver's errors
    return (
        getattr(cause, "errno", None) in (errno.ENOSPC, errno.EDQUOT)
        or getattr(cause, "sqlite_errorname", None) in SQLITE_DISK_FULL
        or getattr(cause, "sqlstate", None) == POSTGRESQL_DISK_FULL
    )


def outage(error: BaseException) -> str | None:
    """What to tell the user, if the error is such a fault."""
    if disk_is_full(error):
        return DISK_FULL
    return NO_DATABASE if isinstance(error, OperationalError | InterfaceError) else None
