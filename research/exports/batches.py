"""Rows held as columns. What many rows share, such as a post or a run, is worked out and encoded
once for them all."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count, groupby
from operator import itemgetter
from typing import Any, AnyStr, Self

from research.exports.columns import DecisionRow

Row = dict[str, Any]
NAMES = tuple(DecisionRow.model_fields)


@dataclass(frozen=True)
class Part:
    """Some of the columns."""

    columns: dict[str, Sequence[Any]]
    places: list[int] | None = None  # Of each row's values in them, unless each has its own.

    @classmethod
    def shared(cls, make: Callable[..., Row], *arguments: Sequence[Any]) -> Self:
        """Calls `make` once for each different row of these columns."""
        found: dict[tuple[Any, ...], int] = defaultdict(count().__next__)
        places = list(map(found.__getitem__, zip(*arguments, strict=True)))
        made = [make(*each) for each in found]
        columns: dict[str, Sequence[Any]] = {name: [row[name] for row in made] for name in made[0]}
        return cls(columns, places if len(made) < len(places) else None)

    def by_row(self, values: Sequence[Any]) -> Sequence[Any]:
        return values if self.places is None else itemgetter(*self.places)(values)

    def column(self, name: str) -> Sequence[Any]:
        return self.by_row(self.columns[name])


@dataclass(frozen=True)
class Batch:
    parts: list[Part]

    def __len__(self) -> int:
        return len(self.column("decision_id"))

    def __iter__(self) -> Iterator[Row]:
        rows = zip(*map(self.column, NAMES), strict=True)
        return (dict(zip(NAMES, row, strict=True)) for row in rows)

    def column(self, name: str) -> Sequence[Any]:
        return next((part.column(name) for part in self.parts if name in part.columns), ())

    def joined(
        self, comma: AnyStr, encode: Callable[[str, Sequence[Any]], Iterable[AnyStr]]
    ) -> Iterator[AnyStr]:
        """Each row's cells, in order. `encode` is given a column's name and values."""
        held_by = {name: at for at, part in enumerate(self.parts) for name in part.columns}
        pieces = []
        for at, names in groupby(NAMES if self.parts else (), held_by.__getitem__):
            part = self.parts[at]
            cells = zip(*(encode(name, part.columns[name]) for name in names), strict=True)
            pieces.append(part.by_row(list(map(comma.join, cells))))
        return map(comma.join, zip(*pieces, strict=True))
