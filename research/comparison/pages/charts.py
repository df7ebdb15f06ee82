"""Lays out the comparison's charts. A `query` is the filter that lists a number's cases."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import urlencode

from moderation.models import CaseSet
from moot.lib.charts import Axis, LineChart
from moot.lib.heat import shade
from research.comparison.pages.selection import PEOPLE
from research.comparison.results import Comparison, PlayerResult, SliceCell, Slices
from research.stats import Interval

_MOST_LABELS = 8


@dataclass(frozen=True)
class Dot:
    title: str
    kind: str
    value: float
    interval: Interval | None
    count: int
    player: PlayerResult | None = None


@dataclass(frozen=True)
class DotPlot:
    """Shares, on an axis that ends at 1 and starts at a round figure below the lowest."""

    dots: Sequence[Dot]

    @property
    def axis(self) -> Axis:
        lowest = min((dot.interval or [dot.value])[0] for dot in self.dots)
        span = next(span for span in (0.2, 0.4, 0.6, 0.8, 1, math.inf) if 1 - span <= lowest)
        return Axis("", [1 - min(span, 1) * step / 4 for step in range(4, -1, -1)])

    def ticks(self) -> list[tuple[int, float]]:
        return list(zip(range(0, 101, 25), self.axis.ticks, strict=True))

    def rows(self) -> list[tuple[Dot, list[str]]]:
        """Each dot, best first, with where it and the ends of its interval fall."""
        axis = self.axis
        return [
            (dot, [f"{axis.percent(at):.2f}" for at in (dot.value, *(dot.interval or ()))])
            for dot in sorted(self.dots, key=lambda dot: -dot.value)
        ]


@dataclass(frozen=True)
class Cell:
    count: int
    share: float | None
    shade: str
    query: str


@dataclass(frozen=True)
class Grid:
    title: str
    heads: list[str]
    rows: list[tuple[str, list[Cell]]]
    left_out: int = 0


def place_of(player: PlayerResult) -> int:
    return ("model", "person", "baseline").index(player.role)


def dot_plot(comparison: Comparison) -> DotPlot | None:
    dots = []
    for each in filter(lambda player: player.detailed, comparison.players):
        if comparison.measure == "accuracy":
            value, interval, count = each.accuracy, each.accuracy_interval, each.graded
        else:
            value, interval, count = each.agreement, each.agreement_interval, each.agreement_cases
        if value is not None:
            dots.append(Dot(each.title, each.role, value, interval, count, each))
    return DotPlot(dots) if dots else None


def marked_cases(comparison: Comparison) -> str:
    return "graded" if comparison.measure == "accuracy" else "shared"


def heat_map(comparison: Comparison, slices: Slices) -> Grid:
    """The models stand next to the people as a whole."""

    def place(of: SliceCell) -> int:
        return place_of(comparison.player(of.player)) if of.player else -1

    def cell(of: SliceCell, value: int) -> Cell:
        query = {"player": of.player or PEOPLE, "show": marked_cases(comparison)}
        heat = shade(of.cases * (1 - (of.share or 0)), of.cases)
        return Cell(of.cases, of.share, heat, urlencode(query | {"by": slices.by, "value": value}))

    first = sorted(slices.slices[0].cells, key=place)
    heads = [comparison.player(c.player).title if c.player else "All people" for c in first]
    rows = [
        (row.value, [cell(each, row.index) for each in sorted(row.cells, key=place)])
        for row in slices.slices
    ]
    return Grid(slices.by, heads, rows, slices.gathered)


def confusion_matrix(case_set: CaseSet, labels: list[str], player: PlayerResult) -> Grid:
    # A column is the filter that lists its cases, so that no label is taken for "invalid".
    counts: Counter[tuple[str, tuple[str, str]]] = Counter()
    keys: Counter[str] = Counter()
    uses: Counter[str] = Counter()
    for each in player.confusion:
        fault = "blocked" if each.blocked else "invalid"
        column = ("action", each.action) if each.action else ("show", fault)
        counts[each.expected, column] = each.cases
        keys[each.expected] += each.cases
        if each.action:
            uses[each.action] += each.cases
    common = dict((keys + uses).most_common(_MOST_LABELS))
    shown = [label for label in labels if label in common]
    heads = {("action", label): case_set.game.verdict_name(label) for label in shown}
    faults = {fault for _, (kind, fault) in counts if kind == "show"}
    heads |= {("show", fault): fault.capitalize() for fault in sorted(faults, reverse=True)}

    def cell(expected: str, column: tuple[str, str]) -> Cell:
        count = counts[expected, column]
        heat = "match" if column == ("action", expected) else shade(count, keys[expected])
        query = urlencode([("player", player.id), ("expected", expected), column])
        return Cell(count, None, heat, query)

    rows = [
        (case_set.game.verdict_name(key), [cell(key, column) for column in heads])
        for key in shown
        if keys[key]
    ]
    drawn = sum(each.count for _, cells in rows for each in cells)
    return Grid(player.title, list(heads.values()), rows, player.graded - drawn)


def deferral_charts(models: list[PlayerResult], max_error: float) -> list[LineChart]:
    """On one scale, so that they can be read against each other."""
    steps = [step for each in models for step in each.deferral]
    highest = [max(step.error_interval or [step.error_rate]) for step in steps]
    errors = Axis.covering("Error rate", [0.05, max_error, *highest], ".0%")
    shares = Axis.covering("Share taken alone, the most confident first", [1], ".0%")
    limit = ("Your highest error", [(0, max_error), (1, max_error)])

    def chart(model: PlayerResult) -> LineChart:
        bounds = [(s.share, s.error_interval or (s.error_rate,) * 2) for s in model.deferral]
        band = [(x, high) for x, (_, high) in bounds] + [(x, low) for x, (low, _) in bounds[::-1]]
        line = ("Its error", [(step.share, step.error_rate) for step in model.deferral])
        marks = [(safe.share, safe.error)] if (safe := model.safe_threshold) else []
        return LineChart(model.title, shares, errors, [line, limit], band, marks)

    return [chart(each) for each in models if len(each.deferral) > 1]
