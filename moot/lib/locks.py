"""Locks that last until the transaction ends. SQLite needs none, since it has one writer."""

from typing import Any, Literal

from django.db import connection
from django.db.models import QuerySet


def lock_named(name: Literal["curate", "import", "invite"]) -> None:
    """Make other transactions that take this lock wait. It is for work that has no row to lock."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:  # The ORM has no advisory locks.
            cursor.execute("SELECT pg_advisory_xact_lock(%s)", [int.from_bytes(name.encode())])


def lock_rows(rows: QuerySet[Any]) -> None:
    """Make other writers of these rows wait. Rows that refer to them can still be added.

    They are locked in the order of their ids, so that two callers cannot deadlock.
    """
    if connection.features.has_select_for_update:
        list(rows.order_by("pk").select_for_update(no_key=True).values_list("pk"))
