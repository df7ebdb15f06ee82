"""Emptying the tables after a test, while the shared server and its worker keep running."""

from contextlib import contextmanager

import pytest
from django.db import connection

from players.activity import protection

# TRUNCATE locks its tables one by one. A transaction that holds a later table and then reads an
# earlier one deadlocks with it, and the worker's sweep can begin one at any time. So wait, holding
# no table, for a moment at which all are free.
_LOCK_ALL_AT_ONCE = """
    DO $$ BEGIN LOOP
        BEGIN
            LOCK TABLE {tables} NOWAIT;
            RETURN;
        EXCEPTION WHEN lock_not_available THEN
            PERFORM pg_sleep(0.005);
        END;
    END LOOP; END $$
"""


@contextmanager
def beside_a_server():
    operations = type(connection.ops)
    statements = operations.sql_flush

    def sql_flush(self, style, tables, **options):
        # The server caches content types' ids, so they must not be made anew.
        tables = [name for name in tables if name != "django_content_type"]
        lock = _LOCK_ALL_AT_ONCE.format(tables=", ".join(map(self.quote_name, tables)))
        first = [lock] if tables and connection.vendor == "postgresql" else []
        first += protection.statements_to_lift()  # The flush ends by sending `post_migrate`.
        return first + statements(self, style, tables, **options)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(operations, "sql_flush", sql_flush)
        yield
