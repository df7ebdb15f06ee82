"""A job makes one slice and wakes the next. A pace is a countdown, so that no worker sleeps."""

import threading
from contextlib import nullcontext
from datetime import timedelta

from django.utils import timezone

from moot.lib.jobs.job import Job, periodic
from moot.lib.jobs.queues import CALLS, LONG, QUICK
from players.language_models.responses import CallError
from simulation.batches import services as batches
from simulation.live import play
from simulation.live.slices import STATE, Slice
from simulation.models import Batch, Simulation

_SETUP = ("driver", "batch", "bank", "adversary")
_OVERDUE = timedelta(seconds=10)
# NumPy releases the GIL at every call, so threads that compute together mostly contend for it.
_computing = threading.Lock()


class SliceJob(Job[Simulation], name="simulation.advance"):
    pending = (
        Simulation.objects.filter(status=Simulation.Status.RUNNING)
        .exclude(driver=Simulation.Driver.AGENT)
        # Each column costs the ORM time at every step.
        .select_related("player")
        .only(*STATE, *_SETUP, "call_warning", "player__source", "player__identity")
    )
    expected = (CallError,)

    def __init__(self, pk: object, number: int) -> None:
        """A message names its slice, counted from 0, so a repeated one finds nothing to do."""
        super().__init__(pk)
        self.pending = self.pending.filter(slices=number)

    def needs_lease(self, row: Simulation) -> bool:
        """A slice can be stored only once, so a lease only prevents paying a model twice."""
        return row.calls_a_model

    def run(self, row: Simulation) -> None:
        if row.call_warning:  # An earlier call left it behind.
            self.lease.renew(call_warning="")
        made = Slice(row, self._is_wanted)
        with _computing if row.batch_id and not row.calls_a_model else nullcontext():
            made.run()
        if made.store():
            wake(made.simulation)
        if made.simulation.is_finished:
            _refill(row.batch_id)

    def fail(self, row: Simulation, cause: str) -> None:
        play.halt(simulation=row, status=Simulation.Status.STOPPED, error=cause)
        _refill(row.batch_id)

    def _is_wanted(self, warning: str) -> bool:
        return not self.should_stop() and self.lease.renew(call_warning=warning)

    @classmethod
    def wake_unattended(cls, *, at_once: bool = False) -> None:
        """Most slices take no lease, so only being overdue shows that one is unattended."""
        now = timezone.now()
        rows = cls.unattended() if at_once else cls.unattended().filter(due_at__lt=now - _OVERDUE)
        if found := list(rows):
            # So that one which is only waiting for a free thread is not sent at every sweep.
            rows.filter(pk__in=[each.pk for each in found]).update(due_at=now)
        wake(*found)


def wake(*simulations: Simulation) -> None:
    """Have a worker make the next slice of each that is running, when it is due."""
    for each in simulations:
        if each.status == Simulation.Status.RUNNING:
            queue = CALLS if each.calls_a_model else LONG if each.batch_id else QUICK
            after = max(0, (each.due_at - timezone.now()).total_seconds())
            SliceJob.wake(each.pk, each.slices, queue=queue, after=after)


@periodic
def _refill_batches() -> None:
    for pk in Batch.objects.filter(status=Batch.Status.RUNNING).values_list("pk", flat=True):
        _refill(pk)


def _refill(batch: int | None) -> None:
    if batch:
        wake(*batches.refill(batch))
