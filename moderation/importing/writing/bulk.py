"""Writes many rows at once, with values that are already in the database's own form."""

from collections.abc import Sequence
from itertools import chain
from typing import Any

from django.db import connection, models
from pydantic_core import to_json

_AT_ONCE = 40


def as_json(value: Any) -> str:
    return to_json(value).decode()


def next_ids(model: type[models.Model], count: int) -> Sequence[int]:
    """Ids for new rows. On SQLite, insert them before asking again, in the same transaction."""
    table = model._meta.db_table
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute("SELECT pg_get_serial_sequence(%s, 'id')", [table])
            sequence = cursor.fetchone()[0]
            cursor.execute("SELECT nextval(%s) FROM generate_series(1, %s)", [sequence, count])
            return [pk for (pk,) in cursor.fetchall()]
        cursor.execute("SELECT seq FROM sqlite_sequence WHERE name = %s", [table])
        last = (cursor.fetchone() or [0])[0]
    return range(last + 1, last + 1 + count)


def insert(model: type[models.Model], fields: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
    if not rows:
        return
    target = f'"{model._meta.db_table}" ({", ".join(_columns(model, fields))})'
    with connection.cursor() as cursor, connection.wrap_database_errors:
        if connection.vendor == "postgresql":
            with cursor.copy(f"COPY {target} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)
        else:
            # Several rows to a statement, since SQLite reopens every index and parent for each.
            one, whole = f"({', '.join(['%s'] * len(fields))})", len(rows) // _AT_ONCE * _AT_ONCE
            runs = (rows[at : at + _AT_ONCE] for at in range(0, whole, _AT_ONCE))
            several = f"INSERT INTO {target} VALUES {', '.join([one] * _AT_ONCE)}"
            cursor.executemany(several, [list(chain.from_iterable(run)) for run in runs])
            cursor.executemany(f"INSERT INTO {target} VALUES {one}", rows[whole:])


def update(model: type[models.Model], fields: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
    """Each row has the fields' values, and then its id."""
    if rows:
        changes = ", ".join(f"{column} = %s" for column in _columns(model, fields))
        with connection.cursor() as cursor:
            cursor.executemany(f'UPDATE "{model._meta.db_table}" SET {changes} WHERE id = %s', rows)


def _columns(model: type[models.Model], fields: Sequence[str]) -> list[str]:
    columns = {field.name: field.column for field in model._meta.fields}
    return [f'"{columns[name]}"' for name in fields]
