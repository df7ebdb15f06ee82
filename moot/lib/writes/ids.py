"""Reads and moves the counter that gives a table's ids."""

from collections.abc import Callable, Sequence

from django.db import connection
from django.db.models import Model

Reserve = Callable[[type[Model], int], Sequence[int]]
_SEQUENCE = "pg_get_serial_sequence(%s, %s)"


def reserve(model: type[Model], count: int) -> Sequence[int]:
    """Ids that no other row will be given. On SQLite, a range. Call it in a transaction."""
    if not count:
        return []
    if connection.vendor == "sqlite":
        last = last_id(model)
        continue_after(model, last + count)
        return range(last + 1, last + count + 1)
    with connection.cursor() as cursor:
        # An insert takes this lock before its ids, and `keysets.settled_up_to` relies on that.
        cursor.execute(f"LOCK {model._meta.db_table} IN ROW EXCLUSIVE MODE")
        cursor.execute(f"SELECT {_SEQUENCE}", _key_of(model))
        cursor.execute(
            "SELECT nextval(%s) FROM generate_series(1, %s)", [*cursor.fetchone(), count]
        )
        return [pk for (pk,) in cursor.fetchall()]


def last_id(model: type[Model]) -> int:
    """The highest that has been given or reserved, or 0."""
    table = model._meta.db_table
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute(f"SELECT pg_sequence_last_value({_SEQUENCE})", _key_of(model))
        else:
            cursor.execute("SELECT max(seq) FROM sqlite_sequence WHERE name = %s", [table])
        return int(cursor.fetchone()[0] or 0)


def continue_after(model: type[Model], last: int) -> None:
    """So that no id is given twice: a log or someone's export may name one that was deleted."""
    table = model._meta.db_table
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute(f"SELECT setval({_SEQUENCE}, %s)", [*_key_of(model), last])
        else:
            cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [table])
            cursor.execute("INSERT INTO sqlite_sequence VALUES (%s, %s)", [table, last])


def _key_of(model: type[Model]) -> list[str | None]:
    return [model._meta.db_table, model._meta.pk.column]
