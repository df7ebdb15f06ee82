"""Deleting old records that no result depends on, a few at a time."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from axes.models import AccessAttempt
from django.conf import settings
from django.contrib.sessions.models import Session
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from moderation.models import Decision, Episode, Run, Step
from moot.lib.writes.turns import Turns
from players.models import Invitation, Player
from precedents.search.models import FailedSearch
from simulation.models import Simulation, Update


@dataclass(frozen=True)
class Leftovers:
    name: str
    rows: QuerySet[Any]
    at_once: int = 200

    def delete(self, advance: Callable[[int], None]) -> int:
        every_id = self.rows.order_by("pk").values_list("pk", flat=True)
        deleted, ahead, turns = 0, every_id, Turns()
        while ids := list(ahead[: self.at_once]):
            with turns.take():
                deleted += self._delete_if_unchanged(ids)
            advance(len(ids))
            ahead = every_id.filter(pk__gt=ids[-1])
        return deleted

    def _delete_if_unchanged(self, ids: list[Any]) -> int:
        """Asks again under a lock, since an agent may have come back to one of them."""
        model = self.rows.model
        list(model.objects.filter(pk__in=ids).order_by("pk").select_for_update().values_list("pk"))
        still = list(self.rows.filter(pk__in=ids).values_list("pk", flat=True))
        model.objects.filter(pk__in=still).delete()
        return len(still)


def leftovers(*, before: datetime) -> list[Leftovers]:
    """What nobody has touched since then, in the order in which to delete it."""
    now = timezone.now()
    anonymous = Player.objects.filter(source=Player.Source.ANONYMOUS)
    named = Player.objects.filter(source=Player.Source.TOKEN)
    # Only the gateway plays as these, so no person's run, exam or evaluation is among them.
    anonymous_runs, named_runs = (Run.objects.filter(player__in=who) for who in (anonymous, named))

    stepped = Step.objects.filter(episode=OuterRef("pk"), taken_at__gte=before)
    idle = Q(started_at__lt=before) & ~Exists(stepped)
    by_anonymous = idle & Q(run__in=anonymous_runs)
    decided = Decision.objects.filter(episode=OuterRef("pk"))
    left = [Episode.Status.OPEN, Episode.Status.ABANDONED]
    undecided = idle & Q(~Exists(decided), run__in=named_runs, status__in=left)
    kept = Episode.objects.filter(run=OuterRef("pk")).exclude(by_anonymous | undecided)
    runs = (anonymous_runs | named_runs).filter(~Exists(kept), started_at__lt=before)

    updated = Update.objects.filter(simulation=OuterRef("pk"), stored_at__gte=before)
    simulations = Simulation.objects.filter(~Exists(updated), started_at__lt=before)
    unfinished = simulations.filter(player__in=named).exclude(status=Simulation.Status.FINISHED)
    # The comparison of detectors must go on knowing that its owner had met the seed.
    by_hand = Simulation.objects.filter(driver=Simulation.Driver.PERSON, owner=OuterRef("owner"))
    unfinished = unfinished.exclude(Exists(by_hand.filter(seed=OuterRef("seed"))))

    lapsed = AccessAttempt.objects.filter(attempt_time__lt=now - settings.AXES_COOLOFF_TIME)
    unused = Invitation.objects.filter(used_at=None, expires_at__lt=before)
    return [
        Leftovers("Anonymous agents' episodes", Episode.objects.filter(by_anonymous)),
        Leftovers("Other agents' undecided episodes", Episode.objects.filter(undecided)),
        Leftovers("Agents' empty runs", runs),
        Leftovers("Anonymous agents' simulations", simulations.filter(player__in=anonymous), 5),
        Leftovers("Other agents' unfinished simulations", unfinished, 5),
        Leftovers("Failed searches", FailedSearch.objects.filter(searched_at__lt=before)),
        Leftovers("Expired invitations", unused),
        Leftovers("Expired sessions", Session.objects.filter(expire_date__lt=now)),
        Leftovers("Lapsed failed sign-ins", lapsed),
    ]
