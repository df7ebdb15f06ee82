"""What a measure is. It is handed behaviour only, as a detector is."""

from collections.abc import Callable
from dataclasses import dataclass

from simulation.engine.world.chance import Array

Figures = dict[str, Array]  # Each by account. No two measures use one name.
Memory = dict[str, Array]  # Empty at the first review, and kept in checkpoints.


@dataclass(frozen=True)
class Stretch:
    """The steps since the previous review. Each citation's post is in this or an earlier one."""

    step: int
    steps: int
    accounts: int
    posts: Array
    citations: Array


@dataclass(frozen=True)
class Measure:
    name: str
    count: Callable[[Memory, Stretch], Figures]  # Called once a review. It returns new arrays.
    rank: Callable[[Figures], Array]  # The highest accounts are shown, and never one at -inf.
    legend: str  # What the figures mean, with any fixed number that a detector quotes.
    wording: str  # Follows "account 3 has", and is formatted with that account's figures.
