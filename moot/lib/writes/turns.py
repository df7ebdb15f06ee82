"""Long work writes in short transactions, so that a verdict never waits long for SQLite.

SQLite has one writer and no queue. Whoever finds it busy sleeps and tries again, at first after a
millisecond and in the end every tenth of a second. So a transaction that follows another at once
keeps everybody else out, however short each is.
"""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from typing import TypeVar

from django.db import connection, transaction

from moot.lib.writes.checkpoints import checkpoint_if_due, database_file

_T = TypeVar("_T")
TURN_SECONDS = 0.12
_LONGEST_GAP_SECONDS = 0.12


class Turns:
    """One piece of long work. What it does between its turns counts towards the gaps."""

    def __init__(self) -> None:
        self._next = 0.0

    @contextmanager
    def take(self) -> Iterator[None]:
        """A transaction, which should last no longer than about `TURN_SECONDS`."""
        frees_the_lock = connection.vendor == "sqlite" and not connection.in_atomic_block
        if frees_the_lock and (rest := self._next - time.monotonic()) > 0:
            time.sleep(rest)
        with transaction.atomic():
            began = time.monotonic()
            yield
        if frees_the_lock:  # A checkpoint holds the lock too, and would otherwise take up the gap.
            checkpoint_if_due(database_file())
        ended = time.monotonic()
        self._next = ended + min(ended - began, _LONGEST_GAP_SECONDS)

    def each(self, items: Iterable[_T], write: Callable[[_T], object]) -> None:
        """Writes as many items in each turn as fit. An item is never split between two."""
        remaining = iter(items)
        for first in remaining:
            with self.take():
                deadline = time.monotonic() + TURN_SECONDS
                for item in chain([first], remaining):
                    write(item)
                    if time.monotonic() >= deadline:
                        break
