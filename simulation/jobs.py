"""A task makes one slice and sends the next. A pace is a countdown, so that no worker sleeps."""

import threading
import uuid
from contextlib import nullcontext
from datetime import timedelta

from django.db.models import Q, QuerySet
from django.utils import timezone

from moot.lib import outages
from moot.lib.jobs.queues import LONG, QUICK, should_stop, task, wake
from players.language_models import CallError
from players.prepared import prepared
from simulation.batches import services as batches
from simulation.live import play
from simulation.live.language_models import UnwantedError
from simulation.live.slices import Slice
from simulation.models import Batch, Simulation, SimulationQuerySet

_CLAIM = timedelta(seconds=15)
_OVERDUE = timedelta(seconds=10)
# NumPy gives up the interpreter at every call, so threads that compute together mostly trade it.
_computing = threading.Lock()


@task("simulation.advance")
def advance(pk: str, number: int) -> None:
    make_slice(pk, number)


def make_slice(pk: str, number: int) -> None:
    """Make slice `number`, counted from 0, unless it has been made or is not wanted now."""
    found = [] if should_stop() else _at_slice(uuid.UUID(pk), number)
    if not found or ((until := found[0].claimed_until) and until >= timezone.now()):
        return
    simulation, mine = found[0], uuid.uuid4()

    def hold(rows: SimulationQuerySet, warning: str = "") -> bool:
        until = timezone.now() + _CLAIM
        return bool(rows.update(claim=mine, claimed_until=until, call_warning=warning))

    def held() -> SimulationQuerySet:
        return Simulation.objects.filter(pk=pk, claim=mine)

    def is_wanted(warning: str) -> bool:
        return not should_stop() and hold(held(), warning)

    if simulation.calls_a_model and not hold(_for_workers().filter(pk=pk, slices=number)):
        return
    try:
        made = Slice(simulation, is_wanted)
        with _computing if simulation.batch_id and not simulation.calls_a_model else nullcontext():
            made.run()
        if made.store():
            enqueue(made.simulation)
        if made.simulation.is_finished:
            _refill(simulation.batch_id)
    except UnwantedError:
        held().update(claim=None, claimed_until=None)
    except CallError as error:
        _stop(simulation, str(error))
    except Exception as error:
        _stop(simulation, outages.raise_or_log(error, f"Simulation {pk}"))


def enqueue(*simulations: Simulation) -> None:
    for each in simulations:
        if each.status == Simulation.Status.RUNNING:
            queue = LONG if each.batch_id or each.calls_a_model else QUICK
            after = max(0, (each.due_at - timezone.now()).total_seconds())
            wake(advance, str(each.pk), each.slices, queue=queue, after=after)


def enqueue_unattended(*, at_once: bool = False) -> None:
    """Send again what a restart, a dead worker or a lost message has left."""
    now = timezone.now()
    overdue = _for_workers() if at_once else _for_workers().filter(due_at__lt=now - _OVERDUE)
    found = list(overdue.with_players())
    if found:
        # So that one which is only waiting for a free thread is not sent at every sweep.
        overdue.filter(pk__in=[each.pk for each in found]).update(due_at=now)
    enqueue(*found)
    for pk in Batch.objects.filter(status=Batch.Status.RUNNING).values_list("pk", flat=True):
        _refill(pk)


def _running() -> SimulationQuerySet:
    running = Simulation.objects.filter(status=Simulation.Status.RUNNING)
    return running.exclude(driver=Simulation.Driver.AGENT)


def _for_workers() -> SimulationQuerySet:
    return _running().filter(Q(claimed_until=None) | Q(claimed_until__lt=timezone.now()))


@prepared
def _at_slice(pk: uuid.UUID, number: int) -> QuerySet[Simulation]:
    return _running().filter(pk=pk, slices=number).with_players()


def _stop(simulation: Simulation, cause: str) -> None:
    play.halt(simulation=simulation, status=Simulation.Status.STOPPED, error=cause)
    _refill(simulation.batch_id)


def _refill(batch: int | None) -> None:
    if batch:
        enqueue(*batches.refill(batch))
