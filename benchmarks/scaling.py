"""The time and memory of a `city` episode with `synchrony`, as the accounts grow."""

import math
import multiprocessing
import resource
import time

from simulation.engine import DETECTORS, Episode, play, preset
from tests.support.usage import peak_bytes

_SIZES = (10_000, 30_000, 100_000)
_ROUNDS = 3


def _play(accounts: int) -> None:
    play(Episode(preset("city", accounts=accounts), 0), DETECTORS["synchrony"](), history=False)


def _measure(accounts: int) -> tuple[float, int]:
    _play(200)  # Loads all that the engine ever will, which belongs to the idle process.
    idle, started = peak_bytes(resource.getrusage(resource.RUSAGE_SELF)), time.process_time()
    _play(accounts)
    seconds = time.process_time() - started
    return seconds, peak_bytes(resource.getrusage(resource.RUSAGE_SELF)) - idle


def main() -> None:
    # A process for each, since a peak of memory cannot be reset.
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        runs = pool.map(_measure, _SIZES * _ROUNDS, chunksize=1)
    medians = [sorted(runs[at :: len(_SIZES)])[_ROUNDS // 2] for at in range(len(_SIZES))]
    for accounts, (seconds, memory) in zip(_SIZES, medians, strict=True):
        print(f"{accounts:,} accounts: {seconds:.2f} CPU s, {memory / 1e6:.0f} MB above idle")
    for name, low, high in zip(("Time", "Memory"), medians[0], medians[-1], strict=True):
        exponent = math.log(high / low, _SIZES[-1] / _SIZES[0])
        print(f"{name} grows as accounts to the power {exponent:.2f} (target 1, which is linear)")


if __name__ == "__main__":
    main()
