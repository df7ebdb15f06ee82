"""Stored values in a form that belongs to neither database, and back again.

A JSON column travels as its text, which keeps SQL's NULL apart from JSON's null.
"""

import re
from base64 import b64decode, b64encode
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from functools import lru_cache
from typing import Any
from uuid import UUID

from django.db import connection, models
from django.db.models.functions import Cast
from pydantic_core import to_json

from moot.lib.writes.staging import published_rows

_ROWS_AT_ONCE, _FILES_AT_ONCE = 200, 2
_SUSPECT = re.compile(r"\\u(0000|d[89a-f])", re.IGNORECASE)
# Every escape is matched, so that an escaped backslash is never taken for the start of one.
_ESCAPE = re.compile(
    r"\\ud[89ab]..\\ud[c-f]..|(?P<refused>\\u0000|\\ud[89a-f]..)|\\.", re.IGNORECASE
)


def lines_of(model: type[models.Model]) -> Iterator[bytes]:
    fields = model._meta.fields
    columns = [
        Cast(each.attname, models.TextField())
        if isinstance(each, models.JSONField)
        else each.attname
        for each in fields
    ]
    binary = [at for at, each in enumerate(fields) if isinstance(each, models.BinaryField)]
    stored = published_rows(model).order_by("pk").values_list(*columns)
    for row in map(list, stored.iterator(_FILES_AT_ONCE if binary else _ROWS_AT_ONCE)):
        for at in binary:
            row[at] = None if row[at] is None else b64encode(row[at])
        yield to_json(row) + b"\n"


def decoder(fields: Sequence[Any], altered: Counter[str]) -> Callable[[list[Any]], list[Any]]:
    """Turns a line's values into this database's. `altered` counts, by column, those it changed."""
    converters = [(at, how) for at, each in enumerate(fields) if (how := _converter(each, altered))]

    def decode(row: list[Any]) -> list[Any]:
        for at, convert in converters:
            if row[at] is not None:
                row[at] = convert(row[at])
        return row

    return decode


def _converter(field: Any, altered: Counter[str]) -> Callable[[Any], Any] | None:
    kind = field
    while kind.is_relation:
        kind = kind.target_field

    def fit(text: str) -> str:
        is_json = isinstance(kind, models.JSONField)
        if (result := _as_jsonb(text) if is_json else _as_text(text, kind.max_length)) != text:
            altered[f"{field.model._meta.db_table}.{field.column}"] += 1
        return result

    if isinstance(kind, models.BinaryField):
        return b64decode
    if isinstance(kind, models.DateTimeField | models.UUIDField):
        parse = UUID if isinstance(kind, models.UUIDField) else datetime.fromisoformat
        return lru_cache(64)(lambda text: kind.get_db_prep_save(parse(text), connection))
    is_text = isinstance(kind, models.JSONField | models.CharField | models.TextField)
    return fit if is_text and connection.vendor == "postgresql" else None


def _as_text(text: str, longest: int | None) -> str:
    """SQLite takes a null character, and text past a column's length. PostgreSQL takes neither."""
    return text.replace("\0", "\ufffd")[:longest]


def _as_jsonb(text: str) -> str:
    """PostgreSQL's JSON takes neither a null character nor half of a surrogate pair."""
    if not _SUSPECT.search(text):
        return text
    return _ESCAPE.sub(lambda escape: r"\ufffd" if escape["refused"] else escape[0], text)
