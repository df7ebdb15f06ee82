"""The engine's account-steps a second against those of a plain Mesa model of the same rules."""

import gc
import time
from collections.abc import Callable
from statistics import median

from simulation.engine import Episode, preset
from tests.support.mesa_model import Network

_ACCOUNTS, _TARGET = 100_000, 25
_ROUNDS = 5


def _seconds(step: Callable[[], None], steps: int) -> float:
    started = time.process_time()
    for _ in range(steps):
        step()
    return time.process_time() - started


def _compare(name: str) -> None:
    p = preset(name, accounts=_ACCOUNTS)
    episode, network = Episode(p, 0), Network(p, 0)
    episode.ledger.measures = ()  # As for the detector that waits. Mesa counts no evidence either.
    gc.freeze()  # Or Python's collector would keep walking Mesa's agents, at Mesa's expense.

    def advance() -> None:
        episode.advance()
        if episode.awaits_review:
            episode.review([])

    for step in (advance, network.step):
        _seconds(step, p.longest_delay)  # Until the queue of delayed citations is full.
    # In turn, so that the machine's noise falls on both alike. A round includes one review.
    rounds = [
        (_seconds(advance, p.review_every), _seconds(network.step, p.review_every))
        for _ in range(_ROUNDS)
    ]
    ours, theirs = (
        _ACCOUNTS * p.review_every / median(each) / 1e6 for each in zip(*rounds, strict=True)
    )
    ratios = sorted(slow / fast for fast, slow in rounds)
    print(
        f"{name}: {ours:.2f} million account-steps a CPU second against Mesa's {theirs:.3f}: "
        f"{median(ratios):.1f} times (rounds from {ratios[0]:.1f} to {ratios[-1]:.1f}; "
        f"target at least {_TARGET})"
    )
    gc.unfreeze()


def main() -> None:
    for name in ("classic", "crowd"):
        _compare(name)


if __name__ == "__main__":
    main()
