"""Finds the pairs of accounts that shared the same objects within a window, in bounded memory."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from django.core.exceptions import ValidationError
from numpy.typing import NDArray

from moot.lib.tables.table import excerpt
from simulation.logs.shares import SECOND, Numbers, Shares

MOST_MEETINGS = 200_000_000  # A meeting is two shares of one object within the window.
MOST_PAIRS = 1_000_000
_MEETINGS_AT_ONCE = 500_000
_ADVICE = "Shorten the window (--window) or raise the minimum (--min-shared)"


def find_pairs(shares: Shares, *, window: float, min_shared: int) -> Numbers:
    """A row for each pair, strongest first: its lower account, its other, and their objects."""
    span = round(window * SECOND)
    kept = _worth_comparing(shares, span, min_shared)
    account, shared = shares.account[kept], shares.object[kept]
    starts, ends = windows(shared, shares.time[kept], span)
    _check_meetings(shares, shared, ends - starts - 1)
    count, found, total = len(shares.account_ids), [np.empty((0, 3), np.int64)], 0
    for own in _by_accounts(account, ends - starts):
        # An account's shares of one object are a run, which meets another account only once.
        is_new = _changes(account[own], shared[own])
        sizes = ends[own] - starts[own]
        others = account[_ranges(starts[own], sizes)]
        meetings = np.repeat((np.cumsum(is_new) - 1) * count, sizes) + others
        meetings = np.sort(meetings[others > np.repeat(account[own], sizes)])
        runs, others = np.divmod(meetings[_changes(meetings)], count)
        keys, objects = np.unique(account[own][is_new][runs] * count + others, return_counts=True)
        enough = objects >= min_shared
        found.append(np.column_stack([*np.divmod(keys[enough], count), objects[enough]]))
        if (total := total + len(found[-1])) > MOST_PAIRS:
            raise ValidationError(f"There are more than {MOST_PAIRS:,} pairs. {_ADVICE}.")
    pairs = np.concatenate(found)
    return pairs[np.argsort(-pairs[:, 2], kind="stable")]


def windows(shared: Numbers, time: Numbers, span: int) -> tuple[Numbers, Numbers]:
    """For shares in order, where those of the same object within `span` of each start and end."""
    # Ranks stand in for the times, which would not fit in one number with the object.
    moments, rank = np.unique(time, return_inverse=True)
    base = shared * (len(moments) + 1)
    first = np.searchsorted(moments, moments - span)[rank]
    past = np.searchsorted(moments, moments + span, side="right")[rank]
    return np.searchsorted(base + rank, base + first), np.searchsorted(base + rank, base + past)


def _worth_comparing(shares: Shares, span: int, min_shared: int) -> Numbers:
    """The positions of the shares, without many that cannot change the answer."""
    is_far = (np.diff(shares.object) != 0) | (np.diff(shares.time) > span)
    kept = np.flatnonzero(~(np.r_[True, is_far] & np.r_[is_far, True]))
    kept = kept[np.argsort(shares.account[kept], kind="stable")]
    account, shared = shares.account[kept], shares.object[kept]
    objects = np.bincount(account[_changes(account, shared)])
    # Of an account's repeats within one window's length, the first and last meet all that any does.
    is_first = _changes(account, shared, shares.time[kept] // max(span, 1))
    return np.sort(kept[(is_first | np.roll(is_first, -1)) & (objects[account] >= min_shared)])


def _check_meetings(shares: Shares, shared: Numbers, met: Numbers) -> None:
    if (total := int(met.sum()) // 2) > MOST_MEETINGS:
        by_object = np.bincount(shared, weights=met) // 2
        busiest = excerpt(shares.object_ids[int(by_object.argmax())].as_py(), 100)
        raise ValidationError(
            f"Shares fall within the window of each other {total:,} times, and Moot compares at "
            f"most {MOST_MEETINGS:,}. The object {busiest} makes {int(by_object.max()):,} of "
            f"those. {_ADVICE}, or remove that object's rows."
        )


def _by_accounts(account: Numbers, sizes: Numbers) -> Iterator[Numbers]:
    """The shares of a few whole accounts at a time, so that each lot's pairs are final."""
    order = np.argsort(account, kind="stable")
    firsts = np.flatnonzero(_changes(account[order]))
    before = (np.cumsum(sizes[order]) - sizes[order])[firsts]
    cuts = firsts[_changes(before // _MEETINGS_AT_ONCE)]
    return (order[start:end] for start, end in pairwise([*cuts.tolist(), len(order)]))


def _changes(*columns: Numbers) -> NDArray[np.bool_]:
    """Whether each row differs from the one before."""
    differs = np.ones(len(columns[0]), bool)
    differs[1:] = np.logical_or.reduce([column[1:] != column[:-1] for column in columns])
    return differs


def _ranges(starts: Numbers, sizes: Numbers) -> Numbers:
    shifts: Numbers = np.repeat(starts - (np.cumsum(sizes) - sizes), sizes)
    return shifts + np.arange(len(shifts))
