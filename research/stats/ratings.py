"""Ratings as a list, so that a crowd with a few each costs no more than a full table."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

INVALID = -1
UNNAMED = -1  # In place of a rater.
Array = NDArray[Any]
_SPARSE = 2  # Cells of the grid of cases and labels, for each rating.


def agree(first: Array, second: Array) -> Array:
    return np.asarray((first == second) & (first != INVALID))


def independent_cases(clusters: Array) -> float:
    """What cases are worth if those of a cluster always go the same way (Kish, 1965)."""
    sizes = np.unique(clusters, return_counts=True)[1]
    return float(sizes.sum() ** 2 / (sizes @ sizes))


@dataclass(frozen=True)
class Ratings:
    """One entry for each rating, and at most one for a rater on a case. All count from 0.

    With `count`, an entry stands for that many ratings, as the votes of `UNNAMED` raters do.
    """

    case: Array
    rater: Array
    label: Array
    cases: int
    count: Array | None = None

    @classmethod
    def from_table(cls, table: ArrayLike) -> Self:
        """A row for each rater and a column for each case. None or NaN is a missing rating."""
        values = np.asarray(table, dtype=float)
        given = np.flatnonzero(~np.isnan(values))
        rater, case = np.divmod(given, values.shape[1])
        return cls(case, rater, values.take(given).astype(np.int64), values.shape[1])

    @cached_property
    def sizes(self) -> Array:
        """The number of ratings of each case, invalid ones included."""
        return np.bincount(self.case, self.count, self.cases)

    @cached_property
    def tally(self) -> tuple[Array, Array, Array]:
        """Each case and valid label that occur together, in order, and how often."""
        valid = self.label != INVALID
        cells = self.case[valid].astype(np.int64) * self._width + self.label[valid]
        if self.count is not None:
            cells, cell = np.unique(cells, return_inverse=True)
            counts = np.bincount(cell, self.count[valid])
        elif self.cases * self._width > _SPARSE * len(cells):
            cells, counts = np.unique(cells, return_counts=True)
        else:  # Counting in a full grid is quicker than sorting, where the grid is small.
            grid = np.bincount(cells)
            cells = np.flatnonzero(grid)
            counts = grid[cells]
        return *np.divmod(cells, self._width), counts

    def votes(self, case: Array, label: Array) -> Array:
        """How many raters gave each of these cases the label beside it."""
        cases, labels, counts = self.tally
        if not len(counts):
            return np.zeros(len(case), np.int64)
        wanted = case.astype(np.int64) * self._width + label
        at = np.searchsorted(cases * self._width + labels, wanted).clip(max=len(counts) - 1)
        return np.where((cases[at] == case) & (labels[at] == label), counts[at], 0)

    @cached_property
    def majority(self) -> Array:
        """The label that more than half of each case's raters gave, or else INVALID."""
        cases, labels, counts = self.tally
        most = 2 * counts > self.sizes[cases]
        found = np.full(self.cases, INVALID)
        found[cases[most]] = labels[most]
        return found

    @cached_property
    def _width(self) -> int:
        return int(self.label.max(initial=0)) + 1
