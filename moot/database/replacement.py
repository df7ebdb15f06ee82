"""Stops a process whose database has been replaced, since the ids in its memory are of the old one.

On SQLite, each write transaction checks. On PostgreSQL that would cost a round trip, so each
connection checks once, and then holds a lock that keeps a restore out for as long as it is open.
"""

import logging
import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from weakref import WeakSet

from django.core.management import CommandError
from django.db import OperationalError, connection
from django.db.backends.signals import connection_created
from django.utils import timezone

from moot.database import schema

ADVISORY_LOCK = int.from_bytes(b"restore")
_REPLACED = "the database was replaced while this process was running. Start it again."
_log = logging.getLogger(__name__)


def mark_replaced() -> None:
    """Call it within the transaction that replaces the rows."""
    schema.records().update(applied=timezone.now())


@contextmanager
def watching() -> Iterator[None]:
    watch = _Watch(_identity(connection))
    connection_created.connect(watch.check_connection)
    try:
        watch.check_connection(connection)
        yield
    finally:
        connection_created.disconnect(watch.check_connection)
    if watch.is_replaced:
        raise CommandError(_REPLACED)


def _identity(database: Any) -> tuple[Any, ...]:
    """When it was made or restored. The file's inode or the table's OID tells it from a copy."""
    is_sqlite = database.vendor == "sqlite"
    columns = "applied" if is_sqlite else "applied, tableoid"
    with database.cursor() as cursor:
        cursor.execute(f"SELECT {columns} FROM django_migrations ORDER BY id LIMIT 1")
        row = cursor.fetchone()
    return row, Path(database.settings_dict["NAME"]).stat().st_ino if is_sqlite else None


class _Watch:
    def __init__(self, identity: tuple[Any, ...]) -> None:
        self.is_replaced = False
        self._identity = identity
        self._checked: WeakSet[Any] = WeakSet()

    def check_connection(self, connection: Any, **details: Any) -> None:
        """Django also calls this whenever the pool lends a connection."""
        if connection.vendor == "sqlite":
            if self._check_transaction not in connection.execute_wrappers:
                connection.execute_wrappers.insert(0, self._check_transaction)
            self._check(connection)
        elif self.is_replaced or connection.connection not in self._checked:
            self._check(connection)
            self._checked.add(connection.connection)

    def _check_transaction(
        self, execute: Callable[..., Any], sql: str, values: Any, many: bool, context: Any
    ) -> Any:
        result = execute(sql, values, many, context)
        if sql == "BEGIN IMMEDIATE":
            self._check(context["connection"])
        return result

    def _check(self, database: Any) -> None:
        try:
            if database.vendor == "postgresql":
                with database.cursor() as cursor:
                    cursor.execute("SELECT pg_advisory_lock_shared(%s)", [ADVISORY_LOCK])
            if not self.is_replaced and _identity(database) != self._identity:
                self.is_replaced = True
                _log.error("Stopping: %s", _REPLACED)
                signal.raise_signal(signal.SIGTERM)
            if self.is_replaced:
                raise OperationalError(_REPLACED)
        except BaseException:
            database.close()  # Or the next query would use it unchecked.
            raise
