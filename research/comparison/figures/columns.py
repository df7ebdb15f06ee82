"""Turns the values of metadata columns into a bounded number of slices."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import count
from typing import Any

import numpy as np

from research.comparison.figures.table import Column
from research.stats.ratings import Array

_MOST_COLUMNS, _MOST_VALUES = 60, 30
_RANGES, _LONGEST, _MOST_OFFERED = 5, 80, 100
BLANK, REST = "(none)", "(all others)"


class Codes:
    """Numbers texts in the order in which they are first seen."""

    def __init__(self, known: Iterable[str] = ()) -> None:
        self._codes: dict[str, int] = defaultdict(count().__next__)
        self.of(known)

    def of(self, texts: Iterable[str]) -> Array:
        return np.fromiter(map(self._codes.__getitem__, texts), np.int32)

    @property
    def texts(self) -> list[str]:
        return list(self._codes)


class Columns:
    """Takes the posts' values a batch at a time, so that only their numbers are kept."""

    def __init__(self) -> None:
        self._columns: dict[str, tuple[Codes, list[Array]]] = {}
        self._rows = 0
        self.left_out: set[str] = set()

    def add(self, rows: Sequence[Mapping[str, Any]]) -> None:
        for name in sorted(set().union(*rows) - self._columns.keys()):
            if len(self._columns) < _MOST_COLUMNS:
                self._columns[name] = Codes([""]), [np.zeros(self._rows, np.int32)]
            else:
                self.left_out.add(name)
        for name, (codes, parts) in self._columns.items():
            values = [row.get(name, "") for row in rows]
            parts.append(codes.of([v if type(v) is str else _text(v) for v in values]))
        self._rows += len(rows)

    def finish(self) -> dict[str, tuple[list[str], Array]]:
        return {
            name: (codes.texts, np.concatenate(parts))
            for name, (codes, parts) in self._columns.items()
        }


def sliced(name: str, texts: list[str], codes: Array, *, in_ranges: bool) -> tuple[Column, Array]:
    """The column, and the slice of each post. `texts[0]` is the blank."""
    counts = np.bincount(codes, minlength=len(texts))
    used = np.flatnonzero(counts[1:]) + 1
    numbers = _numbers([texts[code] for code in used.tolist()])
    place, gathered = np.zeros(len(texts), np.int8), 0
    if in_ranges and numbers is not None and len(used) > 2 * _RANGES:
        values, place[used] = _ranges(numbers, counts[used])
    else:
        order = np.argsort(-counts[used] if numbers is None else numbers, kind="stable")
        shown = used[order[:_MOST_VALUES]].tolist()
        if numbers is None:
            shown.sort(key=lambda code: texts[code].casefold())
        values = [_shortened(texts[code]) for code in shown]
        place[used], gathered = len(shown), len(used) - len(shown)
        place[shown] = range(len(shown))
        values += [REST] if gathered else []
    if counts[0]:
        place[0] = len(values)
        values.append("(blank)" if BLANK in values else BLANK)  # A key can be "(none)" itself.
    return Column(name=name, values=values, gathered=gathered), place[codes]


def is_worth_offering(column: Column) -> bool:
    """False for a column of names, addresses or free text, whose slices are too small."""
    return _MOST_VALUES + column.gathered <= _MOST_OFFERED


def _text(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return str(value) if isinstance(value, int | float) else ""


def _shortened(text: str) -> str:
    return text if len(text) <= _LONGEST else f"{text[: _LONGEST - 1]}…"


def _numbers(texts: list[str]) -> Array | None:
    try:
        numbers = np.fromiter(map(float, texts), float)
    except ValueError:
        return None
    return numbers if np.isfinite(numbers).all() else None


def _ranges(numbers: Array, counts: Array) -> tuple[list[str], Array]:
    """Ranges that hold about as many posts each."""
    shares = np.arange(1, _RANGES) / _RANGES
    edges = np.quantile(numbers, shares, weights=counts, method="inverted_cdf")
    found, place = np.unique(np.searchsorted(edges, numbers), return_inverse=True)
    ends = [(numbers[place == at].min(), numbers[place == at].max()) for at in range(len(found))]
    return [f"{a:.10g}" if a == b else f"{a:.10g} to {b:.10g}" for a, b in ends], place
