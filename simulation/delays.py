"""Why simulations that should be running are making no progress."""

from datetime import datetime, timedelta

from django.db.models import F, Max
from django.utils import timezone

from simulation.models import Simulation, SimulationQuerySet, Update

_NOTICEABLE = timedelta(seconds=10)


def explain(simulations: SimulationQuerySet) -> str:
    """A sentence for the page, or none if all is well."""
    now = timezone.now()
    running = simulations.filter(status=Simulation.Status.RUNNING)
    if calling := list(running.filter(claimed_until__gte=now).with_players()):
        longest = min(calling, key=lambda each: each.silent_since or now)
        return explain_call(longest)
    latest = Update.objects.filter(simulation__in=running, number=F("simulation__latest"))
    if waited := _long_since(latest.aggregate(at=Max("stored_at"))["at"]):
        return f"Nothing has happened for {waited}. This is waiting its turn behind other work."
    return ""


def explain_call(simulation: Simulation) -> str:
    is_claimed = simulation.claimed_until and simulation.claimed_until >= timezone.now()
    if not (is_claimed and (waited := _long_since(simulation.silent_since))):
        return ""
    player = simulation.adversary if simulation.calling == "adversary" else simulation.player
    assert player
    model = player.identity["model"]
    return f"The {simulation.calling}'s model, {model}, has not answered for {waited}."


def _long_since(moment: datetime | None) -> str:
    if not moment or (waited := timezone.now() - moment) < _NOTICEABLE:
        return ""
    minutes, seconds = divmod(int(waited.total_seconds()), 60)
    return f"{minutes} min {seconds} s" if minutes else f"{seconds} s"
