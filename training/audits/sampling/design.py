"""Sharing a sample out among strata, and drawing it. Nothing here reads the database."""

import io
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Design:
    cases: Ints  # The ids of all that can be drawn, in order.
    strata: Ints  # The stratum of each.
    # How many cases each stratum gives: a whole number, or else its chance of giving one.
    quotas: Floats

    @cached_property
    def sizes(self) -> Ints:
        return np.bincount(self.strata)

    @property
    def size_classes(self) -> Ints:
        """Strata of one class are within a factor of four in size."""
        return np.log2(self.sizes).astype(np.int64) // 2

    @cached_property
    def chances(self) -> Floats:
        """Of each case."""
        return (self.quotas / self.sizes)[self.strata]

    def pack(self) -> bytes:
        file = io.BytesIO()
        for array in (np.diff(self.cases, prepend=0), self.strata):
            np.save(file, array.astype(np.min_scalar_type(array.max())))
        np.save(file, self.quotas)
        return zlib.compress(file.getvalue(), 1)

    @classmethod
    def unpack(cls, packed: bytes | memoryview) -> "Design":
        file = io.BytesIO(zlib.decompress(packed))
        steps, strata, quotas = (np.load(file) for _ in range(3))
        return cls(np.cumsum(steps, dtype=np.int64), strata.astype(np.int64), quotas)


def design_for(cells: Sequence[tuple[tuple[Any, ...], Ints]], size: int) -> Design:
    """Each cell is the values of a stratum, with the case of each decision that has them.

    The cells are sorted by their values. The sample is shared out by the first value, then each
    share by the second, and so on.
    """
    cases, cell_of = _one_cell_each(cells)
    sizes = np.bincount(cell_of, minlength=len(cells))
    kept = np.flatnonzero(sizes)
    values = [cells[at][0] for at in kept.tolist()]
    quotas = _shared_out(min(size, len(cases)), values, sizes[kept])
    return Design(cases, (np.cumsum(sizes > 0) - 1)[cell_of], quotas)


def sample(design: Design, seed: int) -> Ints:
    """Places in `design.cases`, in the order in which to audit them.

    Every stratum has a turn before any has two, and large ones go first. An audit that is left
    half done then misses as little of the queue as it can.
    """
    # Two audits with one seed are then either the same sample or independent, as `weights` needs.
    layout = [zlib.crc32(each.astype("<f8").tobytes()) for each in (design.strata, design.quotas)]
    rng = np.random.default_rng([seed, *layout])
    # Rounding the running total keeps every whole share whole, at each level.
    ends = np.floor(np.cumsum(design.quotas).round(7) + rng.uniform(1e-6, 1 - 1e-6))
    counts, sizes = np.diff(ends, prepend=0).astype(int), design.sizes
    members, starts = np.argsort(design.strata, kind="stable"), np.cumsum(sizes) - sizes
    given = np.flatnonzero(counts)
    drawn = np.concatenate([starts[at] + rng.choice(sizes[at], counts[at], False) for at in given])
    turns = np.concatenate([np.arange(counts[at]) for at in given])
    classes = np.repeat(design.size_classes, counts)
    in_order: Ints = members[drawn[np.lexsort([rng.random(len(turns)), -classes, turns])]]
    return in_order


def _one_cell_each(cells: Sequence[tuple[tuple[Any, ...], Ints]]) -> tuple[Ints, Ints]:
    """A case that has several decisions goes to one of their cells, and mostly to the smallest."""
    counts = np.array([len(ids) for _, ids in cells])
    cell = np.repeat(np.arange(len(cells)), counts)
    case = np.concatenate([ids for _, ids in cells])
    order = np.argsort(case, kind="stable")
    case, cell = case[order], cell[order]
    is_first = np.diff(case, prepend=-1) > 0
    if is_first.all():
        return case, cell
    # Cells of much the same size split what they share. It is the same split for every seed.
    claim = counts[cell] * (1 + np.random.default_rng(0).random(len(cell)))
    place, starts = np.cumsum(is_first) - 1, np.flatnonzero(is_first)
    wins = claim == np.minimum.reduceat(claim, starts)[place]
    home = np.empty(len(starts), np.int64)
    home[place[wins]] = cell[wins]
    _leave_nobody_out(home, place, cell, [values[:1] for values, _ in cells])
    return case[starts], home


def _leave_nobody_out(home: Ints, place: Ints, cell: Ints, firsts: list[Any]) -> None:
    """Give a case back to each first value, such as a person, that has lost all of its own.

    If each of them is someone else's only case, a sample that reaches those people has them all.
    """
    numbers = {first: at for at, first in enumerate(dict.fromkeys(firsts))}
    owner = np.array([numbers[first] for first in firsts])
    held, decider = np.bincount(owner[home], minlength=len(numbers)), owner[cell]
    for empty in np.flatnonzero(held == 0):
        theirs = np.flatnonzero(decider == empty)
        holders = owner[home[place[theirs]]]
        if held[holders[richest := held[holders].argmax()]] > 1:
            home[place[theirs[richest]]] = cell[theirs[richest]]
            held[holders[richest]] -= 1
            held[empty] = 1


def _shared_out(total: float, values: list[tuple[Any, ...]], sizes: Ints, level: int = 0) -> Floats:
    if len(values) == 1:
        return np.array([total], float)
    starts = [
        0,
        *(at for at in range(1, len(values)) if values[at][level] != values[at - 1][level]),
    ]
    groups = np.add.reduceat(sizes, starts)
    shares = _evenly(round(total), groups) if total >= len(groups) else _by_size(total, groups)
    parts = zip(shares, starts, [*starts[1:], len(values)], strict=True)
    return np.concatenate([_shared_out(n, values[a:b], sizes[a:b], level + 1) for n, a, b in parts])


def _evenly(total: int, sizes: Ints) -> Floats:
    """Small groups are taken whole, and the largest get what does not divide."""
    shares = np.zeros(len(sizes))
    for done, at in enumerate(np.argsort(sizes, kind="stable")):
        shares[at] = share = min(int(sizes[at]), total // (len(sizes) - done))
        total -= share
    return shares


def _by_size(total: float, sizes: Ints) -> Floats:
    """With too few for one each, a group's chance of giving one follows its size."""
    shares, rest = np.ones(len(sizes)), int(sizes.sum())
    order = np.argsort(-sizes, kind="stable")
    for done, at in enumerate(order):
        if total * sizes[at] < rest:
            shares[order[done:]] = total * sizes[order[done:]] / rest
            break
        total, rest = total - 1, rest - int(sizes[at])
    return shares
