"""A job is background work on one row, done once whatever happens to messages and workers."""

import logging
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, ClassVar, Generic, TypeVar

from django.db import connections, transaction
from django.db.models import QuerySet

from moot.lib import origins, outages
from moot.lib.jobs.lease import Lease, Leased, unclaimed
from moot.lib.jobs.queues import LONG, Task, send, stopping

Row = TypeVar("Row", bound=Leased)
_log = logging.getLogger(__name__)
_jobs: list[type["Job[Any]"]] = []
_periodic: list[Callable[[], None]] = []


class InterruptError(Exception):
    """A job raises this to hand its work back unfinished, as when `should_stop` says so."""


class Job(Generic[Row]):
    """A subclass gives `pending`, `run` and `fail`, and its module is listed in `moot.celery`.

    An instance is one attempt on one row. An outage of the database or the disk leaves the row
    pending, for a sweep to find. Any other exception would recur, so it goes to `fail`.
    """

    pending: QuerySet[Row]  # The rows with work left. `run` and `fail` take a row out of these.
    expected: ClassVar[tuple[type[Exception], ...]] = ()  # Errors whose message is for the user.
    queue: ClassVar[str] = LONG
    lease: Lease
    name: ClassVar[str]
    task: ClassVar[Task]
    # The rows on which this process holds a lease. A list, since a job can wake its successor,
    # which then begins before it has ended.
    _running: ClassVar[list[str]]

    def __init_subclass__(cls, *, name: str) -> None:
        cls.name, cls._running = name, []
        cls.task = Task(name, lambda *arguments: cls(*arguments).work())
        _jobs.append(cls)

    def __init__(self, pk: object, should_stop: Callable[[], bool] = stopping.is_set) -> None:
        self.pk, self.should_stop = str(pk), should_stop

    def run(self, row: Row) -> None:
        """Do the work. Store its outcome with `self.lease.release`."""
        raise NotImplementedError

    def fail(self, row: Row, cause: str) -> None:
        """Store that the work has failed. `cause` is a sentence for the user."""
        raise NotImplementedError

    def hand_back(self) -> None:
        """Leave the row for another attempt, after an `InterruptError`."""

    def needs_lease(self, row: Row) -> bool:
        """Work that costs nothing to repeat, and can be stored only once, can do without."""
        return True

    def lock_file(self, row: Row) -> Path | None:
        """For work that is one long transaction. See `Lease`."""
        return None

    def work(self) -> bool:
        """Run it on this thread. False if nothing is left to do, or another process is doing it."""
        rows = self.pending.filter(pk=self.pk).order_by()
        row = next(iter(rows), None)
        if not row or row.is_claimed:
            return False
        self.lease = Lease(row, self.lock_file(row))
        if not self.needs_lease(row):
            self._attempt(row)
            return True
        with self.lease.taken(rows) as is_taken:
            # It is read again, since whoever last held the lease may have changed it.
            if not (is_taken and (row := rows.first())):
                return False
            self._running.append(self.pk)
            try:
                self._attempt(row)
            finally:
                self._running.remove(self.pk)
        return True

    def _attempt(self, row: Row) -> None:
        try:
            with origins.within(origins.Origin(job=self.name)):
                self.run(row)
        except InterruptError:
            self.hand_back()
        except self.expected as error:
            self.fail(row, str(error))
        except Exception as error:
            if outages.cause_of(error):
                raise
            if self.pending.model._base_manager.filter(pk=self.pk).exists():  # Or it was deleted.
                self.fail(row, outages.answer(error, f"The {self.name} job {self.pk}")[1])

    @classmethod
    def wake(cls, pk: object, *arguments: Any, queue: str = "", after: float = 0) -> None:
        """Ask a worker to run it, once the transaction commits."""
        queue = queue or cls.queue
        transaction.on_commit(lambda: send(cls.task, str(pk), *arguments, queue=queue, after=after))

    @classmethod
    def unattended(cls) -> QuerySet[Row]:
        # A lease can expire under a live job, while an import holds SQLite's write lock.
        return cls.pending.filter(unclaimed()).exclude(pk__in=cls._running.copy())

    @classmethod
    def wake_unattended(cls, *, at_once: bool = False) -> None:
        """`at_once` says that a worker is starting or stopping, so any message may be lost."""
        for pk in cls.unattended().values_list("pk", flat=True):
            cls.wake(pk)


def periodic(function: Callable[[], None]) -> Callable[[], None]:
    """Have every worker call this at each sweep. It takes no lease, so it must be repeatable."""
    _periodic.append(function)
    return function


def sweep(*, at_once: bool = False) -> None:
    """Wake the work that a restart, a dead worker or a lost message has left."""
    parts: list[Callable[[], None]] = [partial(j.wake_unattended, at_once=at_once) for j in _jobs]
    for part in parts + _periodic:
        try:
            part()
        except Exception as error:
            if cause := outages.cause_of(error):
                _log.warning("%s Unfinished work will wait.", cause)
                return  # The other parts would only meet it again.
            _log.exception("A sweep failed")
        finally:
            connections.close_all()
