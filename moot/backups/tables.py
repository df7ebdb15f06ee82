"""The tables that a backup includes, and the statements on them that the ORM cannot make."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from django.db import connection
from django.db.models import AutoField, Max, Model

from moot.database import schema
from moot.lib.writes import ids
from moot.lib.writes.inserts import execute, insert_rows

# A session's key would let whoever reads the file sign in, and failed sign-ins lapse in minutes.
# Older files are read by these two sets as well, so never add a table that was included.
_APPS_LEFT_OUT = {"sessions", "axes", "lib"}
_CACHES = {"research_snapshot", "research_trial"}


def applied_migrations() -> schema.Migrations:
    return frozenset(key for key in schema.applied() if key[0] not in _APPS_LEFT_OUT)


@lru_cache(maxsize=2)
def included(migrations: schema.Migrations) -> dict[str, type[Model]]:
    """Historical models, by the name of their table."""
    found = {m._meta.db_table: m for m in schema.models_as_of(migrations) if not m._meta.proxy}
    return {table: found[table] for table in sorted(found.keys() - _CACHES)}


def fields(model: type[Model]) -> dict[str, Any]:
    """By the name of their column."""
    return {str(field.column): field for field in model._meta.fields}


def existing() -> list[str]:
    """All of Moot's tables, included or not, and no others that the database may hold."""
    return sorted(connection.introspection.django_table_names(only_existing=True))


def lock(tables: Iterable[str], mode: str) -> None:
    """Until the transaction ends. On SQLite, the transaction itself is the lock."""
    if connection.vendor == "postgresql":
        execute("SET LOCAL lock_timeout = '30s'")
        execute(f"LOCK {_quoted(tables)} IN {mode} MODE")


def empty(tables: Iterable[str]) -> None:
    if connection.vendor == "postgresql":
        # Restarting a sequence is also what lets a later change to it be rolled back.
        execute(f"TRUNCATE {_quoted(tables)} RESTART IDENTITY")
    else:
        for table in tables:
            execute(f"DELETE FROM {_quoted([table])}")
            execute("DELETE FROM sqlite_sequence WHERE name = %s", [table])


def insert(table: str, columns: list[str], rows: list[list[Any]]) -> None:
    """`bulk_create` would set each `auto_now` time afresh, and store JSON's null as SQL's."""
    insert_rows(f"{_quoted([table])} ({_quoted(columns)})", rows)


def analyse() -> None:
    """Without this, PostgreSQL plans its first queries for empty tables."""
    if connection.vendor == "postgresql":
        execute(f"ANALYZE {_quoted(existing())}")


def drop() -> None:
    cascade = " CASCADE" if connection.vendor == "postgresql" else ""
    for table in existing():
        execute(f"DROP TABLE {_quoted([table])}{cascade}")
    schema.records().delete()


def last_id(model: type[Model]) -> int | None:
    if not isinstance(model._meta.pk, AutoField):
        return None
    return max(ids.last_id(model), model._base_manager.aggregate(id=Max("pk"))["id"] or 0) or None


def _quoted(names: Iterable[str]) -> str:
    return ", ".join(f'"{name}"' for name in names)
