"""Every built-in detector on every preset, as a Markdown table."""

from collections.abc import Callable
from statistics import fmean

from moot.lib.intervals import Interval, share_interval, unbounded_interval
from simulation.engine import DETECTORS, Episode, Parameters, Record, play, preset

_FIRST_SEED = 1000  # synchrony was tuned on seeds 0 to 99. Never tune on these.
_SEEDS = {"classic": 100, "crowd": 100, "city": 10}


def _records(parameters: Parameters, detector: str, seeds: int) -> list[Record]:
    return [
        play(Episode(parameters, seed), DETECTORS[detector](), history=False)
        for seed in range(_FIRST_SEED, _FIRST_SEED + seeds)
    ]


def _with_interval(
    values: list[float], interval: Callable[[list[float]], Interval | None], places: int
) -> str:
    ends = interval(values)
    reach = f"{ends[0]:.{places}f} to {ends[1]:.{places}f}" if ends else "always"
    return f"{fmean(values):.{places}f} ({reach})"


def main() -> None:
    print("| Preset | Detector | F1 | Precision | Recall | Reward | Steps to detection |")
    print("|---" * 7 + "|")
    f1 = {}
    for name, seeds in _SEEDS.items():
        for detector in DETECTORS:
            results = [record.result for record in _records(preset(name), detector, seeds)]
            steps = [each.steps_to_detection for each in results if each.steps_to_detection]
            f1[name, detector] = fmean(each.f1 for each in results)
            cells = (
                f"`{name}`",
                f"`{detector}`",
                _with_interval([each.f1 for each in results], share_interval, 2),
                f"{fmean(each.precision for each in results):.2f}",
                f"{fmean(each.recall for each in results):.2f}",
                _with_interval([each.reward for each in results], unbounded_interval, 1),
                f"{fmean(steps):.0f}" if steps else "never",
            )
            print(f"| {' | '.join(cells)} |", flush=True)
    print(f"\nF1 of most-cited in crowd: {f1['crowd', 'most-cited']:.3f} (target at most 0.15)")
    print(f"F1 of synchrony in crowd: {f1['crowd', 'synchrony']:.3f} (target at least 0.75)")
    for name in ("crowd", "city"):
        quiet = _records(preset(name, amplified_chance=0), "synchrony", _SEEDS[name])
        flags = [float(sum(len(turn.flags) for turn in record.turns)) for record in quiet]
        mean = _with_interval(flags, unbounded_interval, 2)
        print(f"synchrony's flags an episode in {name} with no campaign: {mean}")


if __name__ == "__main__":
    main()
