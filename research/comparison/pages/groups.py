"""One player's false-positive and false-negative rates, by the values of a column."""

from dataclasses import dataclass
from urllib.parse import urlencode

from research.comparison.pages.selection import PEOPLE
from research.comparison.rate_results import ErrorRate
from research.comparison.results import Slice, SliceCell, Slices
from research.stats import Interval


@dataclass(frozen=True)
class GroupRate:
    rate: float | None
    interval: Interval | None
    errors: int | None  # None for the people together, who can be divided on a post.
    cases: int
    errors_query: str
    cases_query: str
    rest_rate: float | None  # Given only where this group stands out from the rest.

    def places(self) -> list[str]:
        """Where it and the ends of its interval fall, from 0 to 100."""
        return [f"{100 * each:.1f}" for each in (self.rate or 0, *(self.interval or ()))]


@dataclass(frozen=True)
class GroupTable:
    by: str
    rows: list[tuple[str, list[GroupRate]]]
    gathered: int


def group_table(slices: Slices, player: int | None) -> GroupTable:
    """`player` is None for all the people together."""
    rest = {(d.index, d.measure): d.rest_rate for d in slices.disparities if d.player == player}

    def rate(part: Slice, cell: SliceCell, measure: ErrorRate, among: str) -> GroupRate:
        errors = f"{measure.removesuffix('_rate')}s"
        query = {"player": player or PEOPLE, "by": slices.by, "value": part.index}
        return GroupRate(
            rate=getattr(cell, measure),
            interval=getattr(cell, f"{measure}_interval"),
            errors=getattr(cell, errors),
            cases=getattr(cell, among),
            errors_query=urlencode(query | {"show": errors}),
            cases_query=urlencode(query | {"show": among}),
            rest_rate=rest.get((part.index, measure)),
        )

    rows = [
        (
            part.value,
            [
                rate(part, cell, "false_positive_rate", "harmless"),
                rate(part, cell, "false_negative_rate", "violations"),
            ],
        )
        for part in slices.slices
        for cell in part.cells
        if cell.player == player and (cell.harmless or cell.violations)
    ]
    return GroupTable(slices.by, rows, slices.gathered)
