"""Reads a queryset's values as the database gives them, where the ORM's cost for each value would
be most of the work. See benchmarks/exporting.py.

JSON comes as text. A UUID is in the database's own form, which `uuid_text` reads.
"""

from collections.abc import Callable, Collection
from typing import Any
from uuid import UUID

from django.db import connection
from django.db.models import QuerySet
from django.db.models.expressions import RawSQL
from pydantic_core import to_json

_IDS = object()


class RowsByIds:
    """A query for the rows with some ids, which is compiled once however often it is run."""

    def __init__(self, query: Callable[[RawSQL], QuerySet[Any, Any]]) -> None:
        self._query = query
        self._compiled: tuple[str, tuple[Any, ...]] | None = None

    def __call__(self, ids: Collection[Any]) -> list[Any]:
        if not ids:
            return []
        is_sqlite = connection.vendor == "sqlite"
        if not self._compiled:
            each = "SELECT value FROM json_each(%s)" if is_sqlite else "SELECT unnest(%s)"
            self._compiled = self._query(RawSQL(each, [_IDS])).query.sql_with_params()
        sql, values = self._compiled
        given = to_json(list(ids)).decode() if is_sqlite else list(ids)
        with connection.cursor() as cursor:
            cursor.execute(sql, [given if value is _IDS else value for value in values])
            return list(cursor.fetchall())


def uuid_text(stored: UUID | str) -> str:
    if isinstance(stored, str):
        return f"{stored[:8]}-{stored[8:12]}-{stored[12:16]}-{stored[16:20]}-{stored[20:]}"
    return str(stored)
