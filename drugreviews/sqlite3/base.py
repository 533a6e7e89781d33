"""Django's SQLite backend, with transactions that wait in line.

SQLite's own waiters sleep for ever longer and try again, so among many coders an unlucky one waits for
seconds. A lock on a file wakes them as soon as it is free.
"""

import fcntl
from pathlib import Path
from typing import IO

from django.db.backends.sqlite3 import base


class DatabaseWrapper(base.DatabaseWrapper):
    _turn: IO[str] | None = None

    def _start_transaction_under_autocommit(self) -> None:
        self._end_turn()
        self._turn = Path(f"{self.settings_dict['NAME']}.lock").open("a")  # noqa: SIM115
        try:
            fcntl.flock(self._turn, fcntl.LOCK_EX)
            super()._start_transaction_under_autocommit()  # type: ignore[misc]
        except BaseException:
            self._end_turn()
            raise

    def _set_autocommit(self, autocommit: bool) -> None:
        """Django calls this when a transaction has ended, however it did."""
        if autocommit:
            self._end_turn()
        super()._set_autocommit(autocommit)  # type: ignore[misc]

    def _close(self) -> None:
        self._end_turn()
        super()._close()  # type: ignore[misc]

    def _end_turn(self) -> None:
        if turn := self._turn:
            self._turn = None
            fcntl.flock(turn, fcntl.LOCK_UN)  # closing is not enough once the process has forked
            turn.close()
