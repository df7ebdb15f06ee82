"""The right to work on one row. One process has it at a time, and a dead process loses it."""

import threading
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

from django.db import Error, connections, models
from django.utils import timezone
from filelock import FileLock, Timeout

_LASTS = timedelta(seconds=15)
_RENEW_SECONDS = 3
RELEASED: dict[str, Any] = {"claim": None, "claimed_until": None}  # Saving these ends a lease.


class Leased(models.Model):
    """A row that a job works on."""

    claim = models.UUIDField(null=True)
    claimed_until = models.DateTimeField(null=True)

    class Meta:
        abstract = True

    @property
    def is_claimed(self) -> bool:
        return bool(self.claimed_until and self.claimed_until >= timezone.now())


def unclaimed() -> models.Q:
    return models.Q(claimed_until=None) | models.Q(claimed_until__lt=timezone.now())


class Lease:
    """It is taken by a conditional update, and expires unless its process keeps renewing it.

    Work that is one long transaction gives a `lock_file`, whose lock stands in for the expiry. On
    SQLite no other connection could renew a lease during that transaction, and the system frees a
    lock as soon as its process dies.
    """

    def __init__(self, row: Leased, lock_file: Path | None = None) -> None:
        self._pk, self._claim, self._lock_file = row.pk, uuid.uuid4(), lock_file
        self._model = type(row)
        self._ended = threading.Event()

    @contextmanager
    def taken(self, rows: models.QuerySet[Any]) -> Iterator[bool]:
        """Yields False if the row is claimed, or is not among `rows`.

        The block's end releases it. After an exception it is left to expire, as a dead process's
        is, since the database may be what has failed.
        """
        with ExitStack() as stack:
            try:
                if self._lock_file:
                    stack.enter_context(FileLock(self._lock_file, blocking=False))
                free = rows.filter(unclaimed(), pk=self._pk)
                is_taken = bool(free.update(claim=self._claim, claimed_until=self._expiry()))
            except Timeout:
                is_taken = False
            stack.callback(self._ended.set)
            if is_taken and not self._lock_file:
                threading.Thread(target=self._keep_renewing, name="lease", daemon=True).start()
            yield is_taken
            if is_taken and not self._ended.is_set():
                self.release()

    def renew(self, **changes: Any) -> bool:
        """Store the changes. If the lease was cancelled or taken over, return False instead."""
        return self._update(claimed_until=self._expiry(), **changes)

    def release(self, **changes: Any) -> bool:
        """As `renew`, but it ends the lease."""
        self._ended.set()
        return self._update(**RELEASED, **changes)

    def _update(self, **changes: Any) -> bool:
        held = self._model._base_manager.filter(pk=self._pk, claim=self._claim)
        return bool(held.update(**changes))

    def _expiry(self) -> datetime | None:
        return None if self._lock_file else timezone.now() + _LASTS

    def _keep_renewing(self) -> None:
        while not self._ended.wait(_RENEW_SECONDS):
            with suppress(Error):  # The job itself reports an outage, if it meets one.
                self.renew()
            connections.close_all()
