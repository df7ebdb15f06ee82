"""A checkout of Moot to measure: this one, or another that has a `.venv` of its own."""

import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from statistics import median, quantiles

from benchmarks.support import scratch

HERE = Path(__file__).resolve().parents[2]


class Checkout:
    def __init__(self, folder: Path, *, deployed: bool) -> None:
        folder = folder.resolve()
        # With -P, Moot is imported from PYTHONPATH, and not from the working directory.
        self.python = [sys.executable if folder == HERE else f"{folder}/.venv/bin/python", "-P"]
        self.environment = scratch.new_environment(deployed=deployed) | {"PYTHONPATH": str(folder)}

    def moot(self, *arguments: str) -> str:
        """What the command prints."""
        command = [*self.python, "-m", "moot", *arguments]
        return subprocess.check_output(command, env=os.environ | self.environment, text=True)


def compared(ours: Sequence[float], theirs: Sequence[float], digits: int = 2) -> str:
    """Each round is divided by its neighbour, so that the machine's noise falls on both alike."""
    ratios = [one / other for one, other in zip(ours, theirs, strict=True)]
    low, middle, high = quantiles(ratios, method="inclusive")
    return (
        f"{median(ours):.{digits}f} against {median(theirs):.{digits}f}: "
        f"{middle:.2f} times (quartiles {low:.2f} and {high:.2f})"
    )
