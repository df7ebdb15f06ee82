"""How a writer waits for SQLite, which has one write lock and no queue for it.

SQLite's own sleeps between tries grow to a tenth of a second, which would miss the short gaps in
long work. So it is told to give up early, and is asked again.
"""

import sqlite3
import time
from collections.abc import Callable
from typing import Any

from django.db import OperationalError

LONGEST_SLEEP_SECONDS = 0.01
_ONE_TRY = "PRAGMA busy_timeout = 18"  # It sleeps for 1, 2, 5 and 10 ms.


def try_often(connection: Any, **signal: Any) -> None:
    """For `connection_created`. The whole wait is still the `timeout` in the settings."""
    if connection.vendor == "sqlite":
        connection.connection.execute(_ONE_TRY)
        if _until_free not in connection.execute_wrappers:
            connection.execute_wrappers.insert(0, _until_free)


def _until_free(
    execute: Callable[..., Any], sql: str, values: Any, many: bool, context: Any
) -> Any:
    began = time.monotonic()
    while True:
        try:
            return execute(sql, values, many, context)
        except OperationalError as error:
            code = getattr(error.__cause__, "sqlite_errorcode", None)
            is_busy = code in {sqlite3.SQLITE_BUSY, sqlite3.SQLITE_BUSY_RECOVERY}
            timeout = context["connection"].settings_dict["OPTIONS"]["timeout"]
            # Some of many rows may be stored. Within a transaction, they never have to wait.
            if many or not is_busy or time.monotonic() - began > timeout:
                raise
            time.sleep(0.001)  # SQLite does not sleep at all while this connection is reading.
