"""A batch of simulations on one worker and on two, with PostgreSQL and Redis."""

import sys
import time
from contextlib import ExitStack
from statistics import median

from benchmarks.support import scratch
from tests.support import usage

scratch.set_up(deployed=True)

from players.models import User
from simulation import jobs
from simulation.batches import services as batches
from simulation.live import play
from simulation.models import Batch

_ROUNDS = 3
_BATCHES = {"classic": ("most-cited", 150), "crowd": ("synchrony", 100)}


def _seconds(owner: User, preset: str, detector: str, episodes: int) -> float:
    player, started = play.heuristic(detector), time.perf_counter()
    batch = batches.start(
        owner=owner, player=player, preset=preset, changes={}, first_seed=0, episodes=episodes
    )
    jobs.wake(*batches.refill(batch.pk))
    while Batch.objects.filter(pk=batch.pk, status=Batch.Status.RUNNING).exists():
        time.sleep(0.2)
    seconds = time.perf_counter() - started
    assert batch.simulations.filter(status="finished").count() == episodes
    return seconds


def _on(workers: int, owner: User, preset: str) -> float:
    detector, episodes = _BATCHES[preset]
    with ExitStack() as stack:
        for _ in range(workers):
            stack.enter_context(scratch.working())
        _seconds(owner, preset, detector, 6)  # So that neither is timed while it loads its code.
        return _seconds(owner, preset, detector, episodes)


def main() -> None:
    owner = User.objects.create_user("rhea", role="researcher")
    for preset in sys.argv[1:] or _BATCHES:
        began = usage.machine_ticks()
        pairs = [(_on(1, owner, preset), _on(2, owner, preset)) for _ in range(_ROUNDS)]
        ratios = sorted(one / two for one, two in pairs)
        one, two = (median(times) for times in zip(*pairs, strict=True))
        print(
            f"{_BATCHES[preset][1]} {preset} episodes: {one:.1f} s on one worker, {two:.1f} s on "
            f"two; {median(ratios):.2f} times as fast ({ratios[0]:.2f} to {ratios[-1]:.2f}); "
            f"the cores were {usage.machine_ticks().since(began)}",
            flush=True,
        )


if __name__ == "__main__":
    main()
