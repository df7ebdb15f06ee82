"""Seeded draws. Each purpose and step has its own stream, so no generator's state is saved."""

from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


class Stream(IntEnum):
    POPULATION = 0
    ORGANIC = 1  # No flag changes what is drawn from it, so detectors meet the same background.
    CAMPAIGN = 2
    CREWS = 3
    MOVES = 4
    LEANINGS = 5


def generator(seed: int, stream: Stream, *place: int) -> np.random.Generator:
    return np.random.default_rng(np.random.SeedSequence(seed, spawn_key=(stream, *place)))


def distinct(rng: np.random.Generator, rows: int, size: int, *, below: int) -> Array:
    """Each row holds `size` different numbers under `below`, in random order (Floyd's method)."""
    picks = rng.integers(np.arange(below - size, below) + 1, size=(rows, size), dtype=np.int32)
    for column in range(1, size):
        taken = (picks[:, :column] == picks[:, column, None]).any(axis=1)
        picks[taken, column] = below - size + column
    return rng.permuted(picks, axis=1)
