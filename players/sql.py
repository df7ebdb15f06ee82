"""Plain SQL, for locks and for the few statements that run on every message from an agent.

The ORM spends several times longer building one of those than the database spends running it.
"""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, lru_cache
from typing import Any, Literal

from django.db import connections, models
from pydantic_core import to_json

_Adapters = list[tuple[str, Callable[[Any], Any] | None]]
_thread = threading.local()


@contextmanager
def reading_once() -> Iterator[None]:
    """Within this, `fetch_one` asks the database each distinct question only once."""
    _thread.answers = {}
    try:
        yield
    finally:
        del _thread.answers


def new_cursor() -> Any:
    """One that sends values apart from the statement, so that PostgreSQL keeps its plan. Django's
    own merge them, which any query survives but every one pays for."""
    connection = connections["default"]
    if connection.vendor != "postgresql":
        return connection.cursor()
    connection.ensure_connection()
    driver = connection.connection
    usual, driver.cursor_factory = driver.cursor_factory, connection.server_binding_cursor  # type: ignore[attr-defined]
    try:
        return connection.cursor()
    finally:
        driver.cursor_factory = usual


def take_turn(kind: Literal["curate", "import"]) -> None:
    """Make other transactions of this kind wait for the end of this one, as on SQLite all do."""
    if connections["default"].vendor == "postgresql":
        with connections["default"].cursor() as cursor:
            cursor.execute("SELECT pg_advisory_xact_lock(%s)", [int.from_bytes(kind.encode())])


def fetch_one(statement: str, *parameters: Any) -> tuple[Any, ...] | None:
    answers = getattr(_thread, "answers", {})
    if (statement, parameters) not in answers:
        with new_cursor() as cursor:
            cursor.execute(statement, parameters)
            answers[statement, parameters] = cursor.fetchone()
    row: tuple[Any, ...] | None = answers[statement, parameters]
    return row


def insert(cursor: Any, records: Sequence[models.Model]) -> None:
    """Like `bulk_create`, except that automatic ids are not read back."""
    if records:
        statement, adapters = _insertion(type(records[0]))
        rows = [_row(adapters, vars(record)) for record in records]
        if len(rows) == 1:  # `executemany` costs psycopg a pipeline.
            cursor.execute(statement, rows[0])
        else:
            cursor.executemany(statement, rows)
    for record in records:
        record._state.adding = False


def update(
    cursor: Any, model: type[models.Model], changes: dict[str, Any], *, where: dict[str, Any]
) -> bool:
    """Change the row that has these values, and say whether there was one."""
    statement, changed, matched = _update(model, tuple(changes), tuple(where))
    cursor.execute(statement, _row(changed, changes) + _row(matched, where))
    return bool(cursor.rowcount)


def save(cursor: Any, record: models.Model) -> None:
    """Like `Model.save`, for a record that has its id."""
    model, key = type(record), record._meta.pk
    values = {f.name: getattr(record, f.attname) for f in record._meta.fields if f is not key}
    if not update(cursor, model, values, where={key.name: record.pk}):
        insert(cursor, [record])


def _row(adapters: _Adapters, values: dict[str, Any]) -> list[Any]:
    return [
        adapt(values[name]) if adapt and values[name] is not None else values[name]
        for name, adapt in adapters
    ]


def _adapter(field: Any) -> Callable[[Any], Any] | None:
    """What turns the field's value into one that the database takes, if anything must."""
    connection, target = connections["default"], getattr(field, "target_field", field)
    if isinstance(target, models.JSONField):
        return lambda value: to_json(value).decode()
    if isinstance(target, models.DateTimeField | models.UUIDField):
        # A batch's rows share their times, and an episode's rows share its id.
        return lru_cache(64)(lambda value: target.get_db_prep_save(value, connection))
    return None


@cache
def _insertion(model: type[models.Model]) -> tuple[str, _Adapters]:
    fields = [field for field in model._meta.fields if field is not model._meta.auto_field]
    columns = ", ".join(f'"{field.column}"' for field in fields)
    places = ", ".join(["%s"] * len(fields))
    statement = f'INSERT INTO "{model._meta.db_table}" ({columns}) VALUES ({places})'
    return statement, [(field.attname, _adapter(field)) for field in fields]


@cache
def _update(
    model: type[models.Model], changed: tuple[str, ...], matched: tuple[str, ...]
) -> tuple[str, _Adapters, _Adapters]:
    fields = {field.name: field for field in model._meta.fields}
    sets = ", ".join(f'"{fields[name].column}" = %s' for name in changed)
    conditions = " AND ".join(f'"{fields[name].column}" = %s' for name in matched)
    return (
        f'UPDATE "{model._meta.db_table}" SET {sets} WHERE {conditions}',
        [(name, _adapter(fields[name])) for name in changed],
        [(name, _adapter(fields[name])) for name in matched],
    )
