"""The tables that a backup carries, as the migrations that it names left them."""

from collections.abc import Iterable
from functools import lru_cache

from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import Max, Model

Migrations = frozenset[tuple[str, str]]
# A session's key would let whoever reads the file sign in, and failed sign-ins lapse in minutes.
# Older files are read by these two sets as well, so a table that was carried must stay carried.
_APPS_LEFT_OUT = {"sessions", "axes", "lib"}
_CACHES = {"research_snapshot"}


def applied_migrations() -> Migrations:
    applied = MigrationRecorder(connection).applied_migrations()
    return frozenset(key for key in applied if key[0] not in _APPS_LEFT_OUT)


def unknown_among(migrations: Migrations) -> str | None:
    unknown = migrations - MigrationLoader(None).graph.nodes.keys()
    return ".".join(min(unknown)) if unknown else None


@lru_cache(maxsize=2)
def carried(migrations: Migrations) -> dict[str, type[Model]]:
    """Historical models, by the name of their table."""
    state = MigrationLoader(None).graph.make_state(sorted(migrations))
    models = state.apps.get_models(include_auto_created=True)
    found = {model._meta.db_table: model for model in models if not model._meta.proxy}
    return {table: found[table] for table in sorted(found.keys() - _CACHES)}


def existing() -> list[str]:
    """All of Moot's, carried or not. Others in the same database are none of its business."""
    return sorted(connection.introspection.django_table_names(only_existing=True))


def lock(tables: Iterable[str], mode: str) -> None:
    """Until the transaction ends. On SQLite, the transaction itself is the lock."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SET LOCAL lock_timeout = '30s'")
            cursor.execute(f"LOCK {_listed(tables)} IN {mode} MODE")


def empty(tables: Iterable[str]) -> None:
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            # Restarting a sequence is also what lets a later change to it be rolled back.
            cursor.execute(f"TRUNCATE {_listed(tables)} RESTART IDENTITY")
        else:
            for table in tables:
                cursor.execute(f"DELETE FROM {_listed([table])}")
                cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [table])


def analyse() -> None:
    """Or PostgreSQL plans its first queries for empty tables."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute(f"ANALYZE {_listed(existing())}")


def drop() -> None:
    cascade = " CASCADE" if connection.vendor == "postgresql" else ""
    with connection.cursor() as cursor:
        for table in existing():
            cursor.execute(f"DROP TABLE {connection.ops.quote_name(table)}{cascade}")
    MigrationRecorder(connection).flush()


def last_id(model: type[Model]) -> int | None:
    if not (key := model._meta.auto_field):
        return None
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            query = "SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, %s))"
            cursor.execute(query, [model._meta.db_table, key.column])
        else:
            cursor.execute(
                "SELECT seq FROM sqlite_sequence WHERE name = %s", [model._meta.db_table]
            )
        given = (cursor.fetchone() or [0])[0] or 0
    return max(given, model._base_manager.aggregate(id=Max("pk"))["id"] or 0) or None


def continue_after(model: type[Model], last: int) -> None:
    """So that no id is given twice: a log or someone's export may name one that was deleted."""
    table, key = model._meta.db_table, model._meta.pk.column
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute("SELECT setval(pg_get_serial_sequence(%s, %s), %s)", [table, key, last])
        else:
            cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [table])
            cursor.execute("INSERT INTO sqlite_sequence VALUES (%s, %s)", [table, last])


def _listed(tables: Iterable[str]) -> str:
    return ", ".join(map(connection.ops.quote_name, tables))
