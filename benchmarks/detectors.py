"""Every built-in detector on every preset, and the contest with a campaign that evades.

Name parts to run only those: presets, targets, calibration, tactics.
"""

import sys
import time
from collections.abc import Callable, Sequence
from functools import cache, partial
from itertools import pairwise
from statistics import fmean, median

from moot.lib.intervals import Interval, count_interval, share_interval, unbounded_interval
from simulation.engine import DETECTORS, TACTICS, Detector, Episode, Record, play, preset
from simulation.engine.detectors.learned import Learned
from simulation.engine.learning.examples import EPISODES, FIRST_SEED, episodes, examples
from simulation.engine.learning.training import fitted
from simulation.engine.vocabulary import PROPAGANDIST
from simulation.engine.world.tactics import BURST

_FIRST_SEED = 1000  # Never tune or train on these.
_SEEDS = {"classic": 100, "crowd": 100, "city": 10}
_SEEDS_A_TACTIC, _TIMED_SEEDS = 40, 5
_ADVERSARIES = {"rule": (BURST,), "evasive": tuple(TACTICS)}
_CONTESTANTS = ("synchrony", "learned")
_CONFIDENCE_EDGES = (0, 0.8, 0.9, 0.95, 0.98, 1.01)


def _played(
    name: str, detector: Callable[[], Detector], tactics: Sequence[str], seeds: int, **changes: int
) -> list[Record]:
    return [
        play(Episode(preset(name, **changes), seed, tactics=tactics), detector(), history=False)
        for seed in range(_FIRST_SEED, _FIRST_SEED + seeds)
    ]


@cache
def _records(name: str, detector: str, adversary: str) -> list[Record]:
    return _played(name, DETECTORS[detector], _ADVERSARIES[adversary], _SEEDS[name])


def _with_interval(
    values: list[float], interval: Callable[[list[float]], Interval | None], places: int
) -> str:
    ends = interval(values)
    reach = f"{ends[0]:.{places}f} to {ends[1]:.{places}f}" if ends else "always"
    return f"{fmean(values):.{places}f} ({reach})"


def _f1(records: list[Record]) -> str:
    return _with_interval([each.result.f1 for each in records], share_interval, 2)


def _reach(records: list[Record]) -> float:
    return fmean(each.result.reach or 0 for each in records)


def _row(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def _heading(*cells: str) -> None:
    print()
    _row(*cells)
    print("|---" * len(cells) + "|")


def _presets() -> None:
    scores = ("F1", "Precision", "Recall", "Reward", "Steps to detection", "Reach")
    _heading("Preset", "Adversary", "Detector", *scores)
    for name in _SEEDS:
        evaded = [("evasive", each) for each in _CONTESTANTS if name != "classic"]
        for adversary, detector in [*(("rule", each) for each in DETECTORS), *evaded]:
            records = _records(name, detector, adversary)
            results = [record.result for record in records]
            steps = [each.steps_to_detection for each in results if each.steps_to_detection]
            _row(
                *(f"`{each}`" for each in (name, adversary, detector)),
                _f1(records),
                f"{fmean(each.precision for each in results):.2f}",
                f"{fmean(each.recall for each in results):.2f}",
                _with_interval([each.reward for each in results], unbounded_interval, 1),
                f"{fmean(steps):.0f}" if steps else "never",
                f"{_reach(records):,.0f}",
            )


def _seconds_in_city(detector: str, seed: int) -> float:
    started = time.process_time()
    play(Episode(preset("city"), seed), DETECTORS[detector](), history=False)
    return time.process_time() - started


def _targets() -> None:
    def f1(detector: str, adversary: str) -> tuple[str, float]:
        mean = fmean(each.result.f1 for each in _records("crowd", detector, adversary))
        return f"F1 of `{detector}` against `{adversary}`", mean

    reach = {each: _reach(_records("crowd", "synchrony", each)) for each in _ADVERSARIES}
    kept = reach["evasive"] / reach["rule"]
    seeds = range(_FIRST_SEED, _FIRST_SEED + _TIMED_SEEDS)
    times = [[_seconds_in_city(detector, seed) for detector in _CONTESTANTS] for seed in seeds]
    slower = median(learned / synchrony for synchrony, learned in times)
    _heading("In `crowd`", "Measured", "Target")
    for what, value, side, target in (
        (*f1("most-cited", "rule"), "most", 0.15),
        (*f1("synchrony", "rule"), "least", 0.75),
        (*f1("synchrony", "evasive"), "most", 0.45),
        ("Reach of `evasive` over that of `rule`, against `synchrony`", kept, "least", 0.7),
        (*f1("learned", "rule"), "least", 0.85),
        (*f1("learned", "evasive"), "least", 0.75),
        ("CPU time of a `city` episode, `learned` over `synchrony`", slower, "most", 3),
    ):
        is_met = value <= target if side == "most" else value >= target
        _row(what, f"{value:.2f}" if is_met else f"**{value:.2f}, a miss**", f"at {side} {target}")

    _heading("False flags an episode with no campaign", *(f"`{each}`" for each in _CONTESTANTS))
    for name in ("crowd", "city"):
        quiet = (
            _played(name, DETECTORS[each], [BURST], _SEEDS[name], amplified_chance=0)
            for each in _CONTESTANTS
        )
        flags = [[float(sum(len(t.flags) for t in r.turns)) for r in records] for records in quiet]
        _row(f"`{name}`", *(_with_interval(each, unbounded_interval, 2) for each in flags))


def _calibration() -> None:
    _heading("Preset", "Confidence", "Flags", "Mean confidence", "Right")
    for name in ("crowd", "city"):
        flags = [
            (flag["confidence"], bool(record.roles[flag["account_id"]] == PROPAGANDIST))
            for adversary in _ADVERSARIES
            for record in _records(name, "learned", adversary)
            for turn in record.turns
            for flag in turn.flags
        ]
        for low, high in pairwise(_CONFIDENCE_EDGES):
            if band := [flag for flag in flags if low <= flag[0] < high]:
                confidences, right = zip(*band, strict=True)
                least, most = count_interval(sum(right), len(band))
                _row(
                    f"`{name}`",
                    f"{min(confidences):.2f} to {max(confidences):.2f}",
                    f"{len(band):,}",
                    f"{fmean(confidences):.2f}",
                    f"{fmean(right):.2f} ({least:.2f} to {most:.2f})",
                )


def _tactics() -> None:
    """A campaign keeps to one tactic. The last detector is fitted to no episode that used it."""
    known = [examples(each) for each in episodes(range(FIRST_SEED, FIRST_SEED + EPISODES))]
    _heading("Tactic", "`synchrony`", "`learned`", "`learned`, trained without it")
    for tactic in (each for each in TACTICS if each != BURST):
        unaware = partial(Learned, fitted([each for each in known if tactic not in each.tactics]))
        detectors = [DETECTORS[each] for each in _CONTESTANTS]
        detectors.append(unaware)
        scores = (_f1(_played("crowd", each, [tactic], _SEEDS_A_TACTIC)) for each in detectors)
        _row(f"`{tactic}`", *scores)


def main() -> None:
    parts = {each.__name__[1:]: each for each in (_presets, _targets, _calibration, _tactics)}
    if not parts.keys() >= set(sys.argv[1:]):
        sys.exit(__doc__)
    for name in sys.argv[1:] or parts:
        parts[name]()


if __name__ == "__main__":
    main()
