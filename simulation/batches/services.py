"""A batch keeps a few of its episodes running at a time, and the workers share their slices."""

from typing import Any

from django.db import transaction

from moot.lib.writes.turns import Turns
from simulation.live import play
from simulation.models import Batch, Simulation

_AT_ONCE = 12  # Enough to keep three workers' threads busy.
_DELETED_AT_ONCE = 5
_Status = Simulation.Status


def start(*, preset: str, changes: dict[str, Any], **fields: Any) -> Batch:
    return Batch.objects.create(**play.network(preset, changes), **fields)


@transaction.atomic
def refill(pk: int) -> list[Simulation]:
    """Start the episodes that there is room for, and return them; or end the batch."""
    batch = _lock(pk)
    if batch.status != Batch.Status.RUNNING:
        return []
    unfinished = list(batch.simulations.exclude(status=_Status.FINISHED))
    if stopped := [each for each in unfinished if each.status == _Status.STOPPED]:
        _end(batch, Batch.Status.STOPPED, stopped[0].error)
        return []
    begun = batch.simulations.count()
    if begun == batch.episodes and not unfinished:
        _end(batch, Batch.Status.FINISHED)
    positions = range(begun, min(batch.episodes, begun + _AT_ONCE - len(unfinished)))
    return [
        play.start_like(batch, seed=batch.first_seed + position, batch=batch, position=position)
        for position in positions
    ]


@transaction.atomic
def cancel(*, batch: Batch) -> None:
    if (current := _lock(batch.pk)).status == Batch.Status.RUNNING:
        _end(current, Batch.Status.CANCELLED)


@transaction.atomic
def resume(*, batch: Batch) -> list[Simulation]:
    """Returns the episodes to wake. Each goes on from its last slice."""
    current = _lock(batch.pk)
    if current.status not in {Batch.Status.CANCELLED, Batch.Status.STOPPED}:
        return []
    Batch.objects.filter(pk=batch.pk).update(status=Batch.Status.RUNNING, error="")
    unfinished = current.simulations.exclude(status=_Status.FINISHED)
    return [play.control(simulation=each, do="play") for each in unfinished] + refill(batch.pk)


def delete(*, batch: Batch) -> None:
    Batch.objects.filter(pk=batch.pk).update(status=Batch.Status.DELETED, error="")
    episodes = list(batch.simulations.order_by("-position").values_list("pk", flat=True))
    firsts = range(0, len(episodes), _DELETED_AT_ONCE)
    Turns().each([episodes[at : at + _DELETED_AT_ONCE] for at in firsts], play.delete_each)


def _lock(pk: int) -> Batch:
    # A stronger lock would also block the episodes, whose rows refer to this one.
    return Batch.objects.select_for_update(no_key=True).get(pk=pk)


def _end(batch: Batch, status: str, error: str = "") -> None:
    Batch.objects.filter(pk=batch.pk).update(status=status, error=error)
    for each in batch.simulations.filter(status=_Status.RUNNING):
        play.control(simulation=each, do="pause")
