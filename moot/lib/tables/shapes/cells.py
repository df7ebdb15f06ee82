"""Finds a table's columns, and reads the lists in its cells."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError

from moot.lib.json_values import from_python
from moot.lib.tables import objects
from moot.lib.tables.header import top
from moot.lib.tables.table import Table, excerpt, fold

_MISSING = {"", "na", "nan", "null", "none"}


def position(table: Table, name: str) -> int | None:
    with suppress(ValidationError):
        return table.find(name) if name else None
    return None


def as_list(cell: str) -> list[Any] | None:
    # Python's own syntax takes far more time and memory to parse.
    if cell.startswith("[{'") and len(cell) <= settings.MOOT_MAX_POST_CHARS:
        return found if isinstance(found := from_python(cell), list) else None
    if cell.startswith("["):
        with suppress(ValidationError):
            return list(objects.parse(cell, 1))
    return None


def list_in(cell: str, number: int, column: str) -> list[Any]:
    found = [] if fold(cell[:10]) in _MISSING else as_list(cell)
    if found is None:
        raise ValidationError(
            f"Row {number}, column {excerpt(column)}: {excerpt(cell)} is not a list in JSON, such "
            'as [{"rater": "ana", "label": "spam"}].'
        )
    return found


def objects_in(cell: str, number: int, column: str) -> list[dict[str, Any]]:
    found = [each for each in list_in(cell, number, column) if each is not None]
    if not all(isinstance(each, dict) for each in found):
        raise ValidationError(
            f"Row {number}, column {excerpt(column)}: each item of {excerpt(cell)} must be an "
            'object, such as {"rater": "ana", "label": "spam"}.'
        )
    return found


def first_lists(table: Table) -> dict[str, list[Any]]:
    """By column, the first list near the top that has something in it, or else an empty one."""
    found: dict[str, list[Any]] = {}
    for _, cells in top(table.rows()):
        for name, cell in zip(table.columns, cells, strict=True):
            if not found.get(name) and (items := as_list(cell)) is not None:
                found[name] = items
    return found


def tabulated(records: Iterator[objects.Record], source: Table) -> Table:
    """The unfolded table has the limits of any other, and may be as full as its source."""
    filled = source.count * len(source.columns)
    return objects.tabulate(records, min(filled, settings.MOOT_MAX_IMPORT_BYTES))
