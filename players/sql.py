"""Plain SQL for the few statements that run on every message from an agent.

The ORM spends ten times longer building each of these than the database spends running it.
"""

from collections.abc import Sequence
from functools import cache
from typing import Any

from django.db import connections
from django.db.models import Field, Model


def fetch_one(statement: str, *parameters: Any) -> tuple[Any, ...] | None:
    with connections["default"].cursor() as cursor:
        cursor.execute(statement, parameters)
        row: tuple[Any, ...] | None = cursor.fetchone()
        return row


def insert(record: Model) -> None:
    """Like `save()` on a new record, except that an automatic id is not read back."""
    statement, fields = _insertion(type(record))
    _execute(statement, [(field, getattr(record, field.attname)) for field in fields])
    record._state.adding = False


def update(model: type[Model], changes: dict[str, Any], *, where: dict[str, Any]) -> bool:
    """Change the row that has these values, and say whether there was one."""
    statement, fields = _update(model, tuple(changes), tuple(where))
    return _execute(statement, list(zip(fields, [*changes.values(), *where.values()], strict=True)))


def _execute(statement: str, values: Sequence[tuple[Field[Any, Any], Any]]) -> bool:
    connection = connections["default"]
    with connection.cursor() as cursor:
        cursor.execute(statement, [f.get_db_prep_save(value, connection) for f, value in values])
        return bool(cursor.rowcount)


@cache
def _insertion(model: type[Model]) -> tuple[str, list[Field[Any, Any]]]:
    fields = [field for field in model._meta.fields if field is not model._meta.auto_field]
    columns = ", ".join(f'"{field.column}"' for field in fields)
    places = ", ".join(["%s"] * len(fields))
    return f'INSERT INTO "{model._meta.db_table}" ({columns}) VALUES ({places})', fields


@cache
def _update(
    model: type[Model], changed: tuple[str, ...], matched: tuple[str, ...]
) -> tuple[str, list[Field[Any, Any]]]:
    by_name = {field.name: field for field in model._meta.fields}
    settings, conditions = (
        [f'"{by_name[name].column}" = %s' for name in names] for names in (changed, matched)
    )
    table = model._meta.db_table
    statement = f'UPDATE "{table}" SET {", ".join(settings)} WHERE {" AND ".join(conditions)}'
    return statement, [by_name[name] for name in changed + matched]
