"""Detectors' reviews as chat examples for supervised fine-tuning."""

import json
import math
from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import Any

from simulation.engine.describing import INSTRUCTIONS
from simulation.engine.files import as_line

FILES = {False: "sft_train.jsonl", True: "sft_test.jsonl"}
DEFAULTS = {"min_f1": 0.5, "test_share": 0.1}


def is_test(seed: int, share: float) -> bool:
    """By seed, so that no later export moves an episode to the other side. At a share of 0.1,
    every tenth seed is for testing."""
    exact = Fraction(str(share))
    return math.floor((seed + 1) * exact) > math.floor(seed * exact)


def examples(seed: int, traces: Iterable[dict[str, Any]]) -> Iterator[str]:
    """A line for each review whose answer was parsed."""
    for trace in traces:
        if not trace["unparsed"]:
            answer = {"reasoning": trace["reasoning"], "flags": trace["flags"]}
            messages = [
                {"role": "system", "content": INSTRUCTIONS},
                {"role": "user", "content": trace["observation"]},
                {"role": "assistant", "content": json.dumps(answer, ensure_ascii=False)},
            ]
            yield as_line({"messages": messages, "seed": seed, "step": trace["step"]})
