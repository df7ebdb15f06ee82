"""Why simulations that should be running are making no progress."""

from datetime import timedelta

from django.db.models import F, Max
from django.utils import timezone

from moot.lib.jobs import heartbeat
from simulation.models import Simulation, SimulationQuerySet, Update

_NOTICEABLE = timedelta(seconds=15)


def explain(simulations: SimulationQuerySet) -> str:
    """A sentence for the page, or none if all is well."""
    now = timezone.now()
    running = simulations.filter(status=Simulation.Status.RUNNING)
    calling = running.filter(claimed_until__gte=now).order_by("position")
    if warnings := list(calling.values_list("call_warning", flat=True)):
        return next(filter(None, warnings), "")
    latest = Update.objects.filter(simulation__in=running, number=F("simulation__latest"))
    waited = now - (latest.aggregate(at=Max("stored_at"))["at"] or now)
    if waited > _NOTICEABLE and heartbeat.is_alive():
        return "The workers are busy with other work, so this is waiting its turn."
    return ""
