"""Rows held as columns. What many rows share, such as a post or a run, is worked out and encoded
once for them all."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any, Self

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
        return cls({name: [row[name] for row in made] for name in made[0]}, places)

    def by_row(self, values: Sequence[Any]) -> Sequence[Any]:
        return values if self.places is None else [values[at] for at in self.places]

    def column(self, name: str) -> Sequence[Any]:
        return self.by_row(self.columns[name])


@dataclass(frozen=True)
class Batch:
    parts: list[Part]

    def __len__(self) -> int:
        return len(self.column("decision_id"))

    def __iter__(self) -> Iterator[Row]:
        return (dict(zip(NAMES, row, strict=True)) for row in self.cells())

    def column(self, name: str) -> Sequence[Any]:
        return next((part.column(name) for part in self.parts if name in part.columns), ())

    def cells(
        self, encode: Callable[[str, Sequence[Any]], Sequence[Any]] = lambda _, values: values
    ) -> Iterator[tuple[Any, ...]]:
        """Each row's, in order. `encode` is given a column's name and values."""
        columns = {
            name: part.by_row(encode(name, values))
            for part in self.parts
            for name, values in part.columns.items()
        }
        return zip(*(columns.get(name, ()) for name in NAMES), strict=True)
