"""What a finished simulation shows: scores, curves, others on the same seed, and its files."""

from collections import Counter
from itertools import accumulate
from uuid import UUID

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from moot.lib.charts import Axis, LineChart
from moot.lib.downloads.streaming import download, zipped
from moot.lib.pages import read_only_page
from players.agents import DetectorSpec
from players.models import Player, User
from players.people.requests import SignedInRequest
from players.permissions import may_call_models
from simulation import jobs
from simulation.engine import DETECTORS, unparsed
from simulation.live import play
from simulation.live.forms import DetectorForm
from simulation.live.records import episode_files
from simulation.live.views.dashboard import visible
from simulation.models import Reveal, Simulation, SimulationQuerySet

_MOST_OTHERS, _MOST_LINES = 20, 4


@read_only_page
def result(request: SignedInRequest, pk: UUID) -> HttpResponse:
    simulation = _finished(request, pk)
    others = _on_its_seed(request.user, simulation).exclude(pk=pk).order_by("-started_at")
    rows = [simulation, *others.exclude(status=Simulation.Status.ABANDONED)[:_MOST_OTHERS]]
    form = DetectorForm(None, request.user)
    form.fields["detector"].initial = _next_detector(simulation, rows)
    reviews = simulation.reviews.values_list("flags", flat=True)
    flagged = {flag["account_id"] for flags in reviews for flag in flags}
    reveal = Reveal.objects.defer("moves").get(pk=pk)
    context = {
        "simulation": simulation,
        "rows": rows,
        "pending": any(row.status == Simulation.Status.RUNNING for row in rows),
        "charts": _curves([row for row in rows if row.is_finished][:_MOST_LINES]),
        "form": form if _may_run_again(request.user, simulation) else None,
        "caught": len(flagged.intersection(reveal.propagandists)),
        "amplifiers": len(flagged.intersection(reveal.amplifiers)),
        "neutrals": len(flagged.difference(reveal.propagandists, reveal.amplifiers)),
        "unparsed": unparsed.in_words(simulation.reply_counts),
    }
    return render(request, "simulation/result.html", context)


@require_POST
def again(request: SignedInRequest, pk: UUID) -> HttpResponse:
    """Run a detector on this seed."""
    simulation = _finished(request, pk)
    if not _may_run_again(request.user, simulation):
        raise PermissionDenied("This adversary is a language model, which only a researcher runs.")
    form = DetectorForm(request.POST, request.user)
    for errors in form.errors.values():
        messages.error(request, str(errors[0]))
        return redirect(simulation)
    player = form.player()
    same = _on_its_seed(request.user, simulation).filter(player=player)
    if done := same.finished().first():
        messages.info(
            request,
            f"{player} has already played this seed, with an F1 of {done.f1:.2f}, so it was not "
            "run again. Choose another detector.",
        )
    elif same.filter(status=Simulation.Status.RUNNING).exists():
        messages.info(request, f"{player} is already playing this seed.")
    else:
        who = {"owner_id": request.user.pk, "player": player, "key_variable": form.key_variable}
        jobs.wake(play.start_like(simulation, seed=simulation.seed, **who))
    return redirect(simulation)


@require_safe
def files(request: SignedInRequest, pk: UUID) -> HttpResponseBase:
    simulation = _finished(request, pk)
    name = f"infonet-{simulation.preset}-{simulation.seed}.zip"
    return download(zipped(episode_files([simulation])), name, "application/zip")


def _finished(request: SignedInRequest, pk: UUID) -> Simulation:
    if not (simulation := visible(request, pk)).is_finished:
        raise PermissionDenied("This is hidden until the simulation ends, as it shows the roles.")
    return simulation


def _on_its_seed(user: User, simulation: Simulation) -> SimulationQuerySet:
    same = Simulation.objects.filter(seed=simulation.seed, world=simulation.world)
    return same.visible_to(user).with_players().select_related("owner")


def _may_run_again(user: User, simulation: Simulation) -> bool:
    return may_call_models(user) or not simulation.adversary_id


def _next_detector(simulation: Simulation, rows: list[Simulation]) -> str:
    """The heuristic that suits the network, or else one that has yet to play this seed."""
    best = "learned" if simulation.rules.has_organic_citations else "most-cited"
    heuristics = [row.player for row in rows if row.player.source == Player.Source.DETECTOR]
    played = {DetectorSpec.of(each).detector for each in heuristics}
    return next((name for name in (best, *reversed(DETECTORS)) if name not in played), best)


def _curves(simulations: list[Simulation]) -> list[LineChart]:
    rewards, f1s, seen = [], [], Counter[str]()
    for each in simulations:
        seen[name := each.player.name] += 1
        name += f" ({seen[name]})" * (seen[name] > 1)
        steps, reward, f1 = zip(
            (0, 0, 0), *each.reviews.values_list("step", "reward", "f1"), strict=True
        )
        rewards.append((name, list(zip(steps, accumulate(reward), strict=True))))
        f1s.append((name, list(zip(steps, f1, strict=True))))
    time = Axis.covering("Step", [simulations[0].rules.steps])
    totals = [total for _, points in rewards for _, total in points]
    return [
        LineChart("F1", time, Axis.covering("F1", [1]), f1s),
        LineChart("Reward so far", time, Axis.covering("Reward so far", totals), rewards),
    ]
