"""Stores many rows with plain SQL, where `bulk_create` would hold the write lock too long.

A `target` is a table with its columns, and the values are already in the database's own form.
See benchmarks/importing.py.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import chain
from typing import Any

from django.db import connection
from pydantic_core import to_json

Write = Callable[[], object]  # Stores rows that have been worked out already. It can be pickled.
_Rows = Sequence[Sequence[Any]]
# SQLite reopens every index for each statement, but is slow to compile a very long one.
_ROWS_A_STATEMENT, _ROWS_A_WRITE = 100, 1000


def as_json(value: Any) -> str:
    return to_json(value).decode()


@contextmanager
def more_memory() -> Iterator[None]:
    """For large writes. By default SQLite keeps 2 MB of pages, and copies those that a statement
    changes to a file. Enter it outside any transaction."""
    if connection.vendor != "sqlite" or connection.in_atomic_block:
        yield
        return
    execute("PRAGMA cache_size = -32000")
    execute("PRAGMA temp_store = MEMORY")
    try:
        yield
    finally:
        execute("PRAGMA cache_size = -2000")
        execute("PRAGMA temp_store = DEFAULT")


def insert_rows(target: str, rows: _Rows) -> None:
    for write in inserting(target, rows):
        write()


def inserting(target: str, rows: _Rows) -> Iterator[Write]:
    """As `insert_rows`, in parts that each take a small share of a turn."""
    for at in range(0, len(rows), _ROWS_A_WRITE):
        part = rows[at : at + _ROWS_A_WRITE]
        if whole := len(part) - len(part) % _ROWS_A_STATEMENT:
            if connection.vendor == "postgresql":
                yield partial(_copy, target, part)
                continue
            yield _sharing_values(target, part[:whole])
        if rest := part[whole:]:
            statement = f"INSERT INTO {target} {values_sql(len(rest), len(rest[0]))}"
            yield partial(execute, statement, [*chain.from_iterable(rest)])


def among(statement: str, values: Sequence[Any]) -> Iterator[Write]:
    """For a statement with `IN ({})`. There is nothing to write if there are no values."""
    if values:
        yield partial(execute, statement.format(", ".join(["%s"] * len(values))), list(values))


def values_sql(rows: int, columns: int, placeholder: str = "%s") -> str:
    return "VALUES " + ", ".join([f"({', '.join([placeholder] * columns)})"] * rows)


def _sharing_values(target: str, rows: _Rows) -> Write:
    """For SQLite. Most columns have one value in every row, and to bind it again for each row would
    take longer than to store it."""
    selected, shared, varying = [], [], list[Sequence[Any]]()
    for values in zip(*rows, strict=True):
        if varying and values.count(values[0]) == len(values):
            shared.append(values[0])
            selected.append("?")
        else:
            varying.append(values)
            selected.append(f"column{len(varying)}")
    source = values_sql(_ROWS_A_STATEMENT, len(varying), "?")
    flat, step = [*chain.from_iterable(zip(*varying, strict=True))], source.count("?")
    groups = [shared + flat[at : at + step] for at in range(0, len(flat), step)]
    statement = f"INSERT INTO {target} SELECT {', '.join(selected)} FROM ({source})"
    return partial(execute_many, statement, groups)


def execute_many(statement: str, groups: _Rows) -> None:
    with connection.cursor() as cursor:
        cursor.executemany(statement, groups)


def execute(statement: str, values: list[Any] | None = None) -> None:
    with connection.cursor() as cursor:
        cursor.execute(statement, values)


def _copy(target: str, rows: _Rows) -> None:
    with (
        connection.cursor() as cursor,
        connection.wrap_database_errors,
        cursor.copy(f"COPY {target} FROM STDIN") as copy,
    ):
        for row in rows:
            copy.write_row(row)
