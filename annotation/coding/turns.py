"""Who may change a study at once. Take a turn before locking any review.

On SQLite a transaction holds every row, so there is nothing to do. On PostgreSQL these are advisory locks,
which unlike shared row locks cannot keep a manager waiting for ever behind a stream of coders.
"""

from django.db import connection

from annotation.models import Member, Study

STUDY, CODER, IMPORTS = 1, 2, 3  # kinds of lock


def take_turn(member: Member) -> None:
    """Until the transaction ends, nobody else routes or saves in the member's study."""
    _hold("SELECT pg_advisory_xact_lock(%s, %s)", STUDY, member.study_id)


def share_turn(coder: Member) -> None:
    """Other coders may save meanwhile, so wait for one review at most: `routing` passes over locked ones."""
    sql = "SELECT pg_advisory_xact_lock_shared(%s, %s), pg_advisory_xact_lock(%s, %s)"
    _hold(sql, STUDY, coder.study_id, CODER, coder.pk)


def hold_imports(study: Study) -> None:
    """Whatever adds or erases reviews takes turns here, which keeps no coder waiting."""
    _hold("SELECT pg_advisory_xact_lock(%s, %s)", IMPORTS, study.pk)


def _hold(sql: str, *keys: int) -> None:
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute(sql, keys)
