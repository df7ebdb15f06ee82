"""Reading a table in order of id while rows are being added to it."""

import time
from typing import Any

from django.db import OperationalError, connection
from django.db.models import Max, Model

_WRITERS = """
    SELECT virtualtransaction FROM pg_locks
    WHERE relation = %s::regclass AND mode = 'RowExclusiveLock' AND pid <> pg_backend_pid()
    AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
"""
_LONGEST_WAIT_SECONDS = 30


def settled_up_to(model: type[Model], field: str = "pk") -> Any:
    """The highest value there, once no row below it can still appear. None if there is no row.

    PostgreSQL hands out ids before commits, so row 10 can appear after a reader has passed 11.
    This waits for the transactions that are writing now, and holds up none of them.
    """
    highest = model._default_manager.aggregate(highest=Max(field))["highest"]
    if connection.vendor == "postgresql":
        deadline, writing = time.monotonic() + _LONGEST_WAIT_SECONDS, _writers(model)
        while writing:
            if time.monotonic() > deadline:
                raise OperationalError("A long write, such as an import, is under way.")
            time.sleep(0.01)
            writing &= _writers(model)
    return highest


def _writers(model: type[Model]) -> set[str]:
    with connection.cursor() as cursor:
        cursor.execute(_WRITERS, [model._meta.db_table])
        return {writer for (writer,) in cursor.fetchall()}
