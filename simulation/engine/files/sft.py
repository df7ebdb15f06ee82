"""Detectors' reviews as chat examples for supervised fine-tuning."""

import json
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import cycle
from typing import Any

from simulation.engine.describing import INSTRUCTIONS
from simulation.engine.files.episode_files import as_line

DEFAULTS = {"min_f1": 0.5, "test_share": 0.1}
_Episode = tuple[int, Iterable[dict[str, Any]]]  # Its seed, and its detector's traces.


def is_test(seed: int, share: float) -> bool:
    """Each seed has a fixed rank from 0 to 1, so a test seed stays one at every larger share.

    The rank is a radical inverse, which spreads consecutive seeds evenly. Its bases make shares of
    0.2, 0.1, 0.05 and 0.01 take every 5th, 10th, 20th and 100th seed.
    """
    rank, scale, rest, bases = 0, 1, seed + 1, cycle((5, 2, 2, 5))
    while rest:
        base = next(bases)
        rest, digit = divmod(rest, base)
        rank, scale = rank * base + digit, scale * base
    return Fraction(rank, scale) < Fraction(str(share))


def files(episodes: Sequence[_Episode], test_share: float) -> dict[str, Iterator[str]]:
    return {
        "sft_train.jsonl": _examples(e for e in episodes if not is_test(e[0], test_share)),
        "sft_test.jsonl": _examples(e for e in episodes if is_test(e[0], test_share)),
    }


def _examples(episodes: Iterable[_Episode]) -> Iterator[str]:
    """A line for each review whose answer was parsed."""
    for seed, traces in episodes:
        for trace in (each for each in traces if not each["unparsed"]):
            answer = {"reasoning": trace["reasoning"], "flags": trace["flags"]}
            messages = [
                {"role": "system", "content": INSTRUCTIONS},
                {"role": "user", "content": trace["observation"]},
                {"role": "assistant", "content": json.dumps(answer, ensure_ascii=False)},
            ]
            yield as_line({"messages": messages, "seed": seed, "step": trace["step"]})
