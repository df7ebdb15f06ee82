"""Rows that are written over many turns, and that nobody sees until they are published together.

It is for SQLite, where one long transaction would stop every other writer. The ids of the rows are
set aside beforehand and listed as `StagedRange`s, which `Published` managers leave out. To publish
the rows is to delete that list. A join that leads back from a published row is not filtered, and
nor is plain SQL: use `is_published` or `published_sql` there.
"""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from typing import Any, ClassVar, TypeVar

from django.apps import apps
from django.core.exceptions import FullResultSet
from django.db import connection, models, transaction
from filelock import BaseFileLock, FileLock, Timeout

from moot.lib.models import StagedRange
from moot.lib.writes.checkpoints import database_file
from moot.lib.writes.ids import last_id, reserve
from moot.lib.writes.turns import TURN_SECONDS, Turns

_Row = TypeVar("_Row", bound=models.Model)
_DELETED_AT_ONCE = 500
_SWEEP_SECONDS = 2


def is_needed() -> bool:
    return connection.vendor == "sqlite"


def published_sql(column: str, model: type[models.Model]) -> str:
    """A condition on a column that holds this model's ids."""
    if not is_needed():
        return "TRUE"
    kind = "TEXT" if isinstance(model._meta.pk, models.UUIDField) else "INTEGER"
    lowest, highest = (
        f"(SELECT CAST({end} AS {kind}) FROM lib_stagedrange WHERE name = '{model._meta.db_table}')"
        for end in ("lowest", "highest")
    )
    return f"({column} BETWEEN {lowest} AND {highest}) IS NOT TRUE"


class _IsPublished(models.Lookup[Any]):
    prepare_rhs = False

    def as_sql(self, compiler: Any, connection: Any) -> Any:
        if not is_needed():
            raise FullResultSet
        column, values = compiler.compile(self.lhs)
        field = self.lhs.target
        return published_sql(column, field.related_model or field.model), values


def is_published(field: str) -> models.Lookup[Any]:
    """A filter on a primary or a foreign key."""
    return _IsPublished(models.F(field), None)


class Published(models.Manager[_Row]):
    """A row that is staged only along with another, as a post is with its case, names that key."""

    by: ClassVar[str] = "pk"

    def get_queryset(self) -> models.QuerySet[_Row]:
        return super().get_queryset().filter(is_published(self.by))


def range_of(model: type[models.Model]) -> tuple[Any, Any] | None:
    """The lowest and highest of its ids that are staged now."""
    staged = StagedRange.objects.filter(name=model._meta.db_table)
    if is_needed() and (ends := staged.values_list("lowest", "highest").first()):
        return model._meta.pk.to_python(ends[0]), model._meta.pk.to_python(ends[1])
    return None


def published_rows(model: type[_Row]) -> models.QuerySet[_Row]:
    """For any model, with a `Published` manager or without: those that refer to no staged row."""
    rows, staged = (
        model._base_manager.all(),
        set(StagedRange.objects.values_list("name", flat=True)),
    )
    for field in model._meta.fields:
        target: Any = field.related_model or (field.primary_key and model)
        if target and target._meta.db_table in staged:
            rows = rows.filter(is_published(field.name))
    return rows


def alone(while_waiting: Callable[[], object]) -> AbstractContextManager[object]:
    """Waits until no other process stages rows, and removes those that the last one left.

    Whatever could clash with staged rows over a unique key needs this too.
    """
    return _alone(while_waiting) if is_needed() else nullcontext()


@contextmanager
def _alone(while_waiting: Callable[[], object]) -> Iterator[None]:
    lock = _lock()
    while not lock.is_locked:
        try:
            lock.acquire(timeout=0.2)
        except Timeout:
            while_waiting()
    try:
        for _ in _discarding():
            while_waiting()
        yield
    finally:
        lock.release()


def reserve_again() -> None:
    """A migration that remakes a table forgets which ids a killed import had reserved. A new row
    that was given one would be hidden, and then swept away."""
    for staged in StagedRange.objects.all() if is_needed() else ():
        model = _model_of(staged)
        if isinstance(model._meta.pk, models.AutoField) and last_id(model) < int(staged.highest):
            with transaction.atomic():
                reserve(model, max(0, int(staged.highest) - last_id(model)))


def hide(model: type[models.Model], ids: Sequence[Any]) -> None:
    """Every id from the first of these to the last, in the database's own form. Call it for a model
    before any that refers to it."""
    if ids:
        StagedRange.objects.create(name=model._meta.db_table, lowest=ids[0], highest=ids[-1])


@contextmanager
def hiding_new(*kinds: type[models.Model]) -> Iterator[None]:
    """Within a transaction: hides the rows that the block adds, once it ends."""
    before = {model: last_id(model) for model in kinds}
    yield
    for model, last in before.items():
        hide(model, range(last + 1, last_id(model) + 1))


def publish() -> None:
    StagedRange.objects.all().delete()


def sweep(seconds: float = _SWEEP_SECONDS) -> None:
    """Spends up to so long removing what a process staged before it failed or was killed."""
    if is_needed() and StagedRange.objects.exists():
        deadline = time.monotonic() + seconds
        with suppress(Timeout), _lock().acquire(blocking=False):
            for _ in _discarding():
                if time.monotonic() > deadline:
                    break


def _lock() -> BaseFileLock:
    """It ends with its process. Anyone may open it, since root may have been the first to."""
    return FileLock(f"{database_file()}.staging.lock", mode=0o666)


def _model_of(staged: StagedRange) -> Any:
    by_table = {model._meta.db_table: model._meta.concrete_model for model in apps.get_models()}
    return by_table[staged.name]


def _discarding() -> Iterator[None]:
    """Deletes every staged row, and yields after each turn."""
    turns, ranges = Turns(), list(StagedRange.objects.order_by("pk"))
    while ranges:
        # Nothing published refers to these rows. To make sure, SQLite would read every episode for
        # each case that it deletes.
        with connection.constraint_checks_disabled(), turns.take():
            deadline = time.monotonic() + TURN_SECONDS
            while ranges:
                if _delete_some(_model_of(ranges[-1]), ranges[-1]) < _DELETED_AT_ONCE:
                    ranges.pop().delete()
                # A policy and its version refer to each other, so few rows never end a turn.
                elif time.monotonic() > deadline:
                    break
        yield


def _delete_some(model: Any, staged: StagedRange) -> int:
    """Each goes with the rows that belong to it."""
    table, key = model._meta.db_table, model._meta.pk.column
    belonging = [
        (each.related_model._meta.db_table, each.field.column)
        for each in model._meta.get_fields(include_hidden=True)
        if getattr(each, "on_delete", None) is models.CASCADE
    ]
    with connection.cursor() as cursor:
        cursor.execute(
            f"SELECT {key} FROM {table} WHERE {key} BETWEEN %s AND %s ORDER BY {key} LIMIT %s",
            [staged.lowest, staged.highest, _DELETED_AT_ONCE],
        )
        ids = [pk for (pk,) in cursor.fetchall()]
        for name, column in [*belonging, (table, key)] if ids else ():
            cursor.execute(
                f"DELETE FROM {name} WHERE {column} BETWEEN %s AND %s", [ids[0], ids[-1]]
            )
    return len(ids)
