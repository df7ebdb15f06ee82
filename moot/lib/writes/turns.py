"""Long work writes in short transactions, so that a verdict never waits long for SQLite.

A transaction that followed another at once would keep everybody else out, however short each is.
So there is a gap between them, in which every waiting writer tries again.
"""

import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import TypeVar

from django.db import connection, transaction

from moot.lib.writes.checkpoints import checkpoint_if_due, database_file
from moot.lib.writes.waiting import LONGEST_SLEEP_SECONDS

_T = TypeVar("_T")
TURN_SECONDS = 0.1
_GAP_SECONDS = 3 * LONGEST_SLEEP_SECONDS  # A waiter may also have to wait for a core.
_MOST_AHEAD = 100


class Turns:
    """One piece of long work. What it does between its turns counts towards the gaps."""

    def __init__(self) -> None:
        self._next = 0.0

    @contextmanager
    def take(self) -> Iterator[None]:
        """A transaction, which should last no longer than about `TURN_SECONDS`."""
        frees_the_lock = connection.vendor == "sqlite" and not connection.in_atomic_block
        if (rest := self._next - time.monotonic()) > 0:
            time.sleep(rest)
        with transaction.atomic():
            began = time.monotonic()
            yield
        if frees_the_lock:  # A checkpoint holds the lock too, and would otherwise take up the gap.
            checkpoint_if_due(database_file())
            ended = time.monotonic()
            self._next = ended + min(ended - began, _GAP_SECONDS)

    def each(self, items: Iterable[_T], write: Callable[[_T], object]) -> None:
        """Writes as many items in each turn as fit. An item is never split between two.

        They are taken from `items` in the gaps, so that working one out holds up nobody.
        """
        remaining, ahead = iter(items), deque[_T]()
        while True:
            for item in islice(remaining, _MOST_AHEAD - len(ahead)):
                ahead.append(item)
                if 0 < self._next <= time.monotonic():
                    break
            if not ahead:
                return
            with self.take():
                deadline = time.monotonic() + TURN_SECONDS
                write(ahead.popleft())
                while ahead and time.monotonic() < deadline:
                    write(ahead.popleft())
