"""Lays out accuracy over time, which templates/training/audits/scorecards/chart.html draws."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby

from moot.lib.charts import Axis, LineChart, Point
from training.audits.scorecards.periods import number_of
from training.audits.scorecards.results import Row

_MOST_IN_ONE_PLOT = 3  # More bands than this hide each other, so each line then has its own plot.
_MOST_TICKS = 4
_Place = tuple[str, str]


@dataclass(frozen=True)
class Series:
    name: str
    lines: list[str]  # A period with nothing audited breaks the line and the band.
    bands: list[str]
    dots: list[_Place]
    ranges: list[tuple[_Place, _Place]]  # For periods that stand alone, and so have no band.


@dataclass(frozen=True)
class Chart:
    plots: list[list[Series]]
    x_ticks: list[tuple[str, str]]
    y_ticks: list[tuple[str, str]]
    target: str


def scale(shares: Iterable[float]) -> Axis:
    """Round ticks from below the least of these up to 100%."""
    least = min(*shares, 0.95)
    gap = next(gap for gap in (0.02, 0.05, 0.1, 0.25) if 1 - least <= 5 * gap)
    steps = math.ceil((1 - least) / gap - 1e-9)
    return Axis("Accuracy", [round(1 - gap * n, 2) for n in range(steps, -1, -1)], ".0%")


def chart_of(rows: Sequence[Row], target: float) -> Chart | None:
    """The rows come by name, and then in order of time."""
    if not (drawn := [row for row in rows if row.interval]):
        return None
    names = {number_of(row.period): row.period for row in drawn if row.period}
    x = Axis("Period", [min(names) - 0.5, max(names) + 0.5])
    frame = LineChart("", x, scale([target, *(r.interval[0] for r in drawn if r.interval)]), [])
    by_name = [list(own) for _, own in groupby(drawn, lambda row: row.id)]
    if len(by_name) > _MOST_IN_ONE_PLOT:
        plots = [[_series(frame, own, 0)] for own in by_name]
    else:  # Each is moved aside a little, so that one period's intervals can be told apart.
        middle = (len(by_name) - 1) / 2
        plots = [[_series(frame, own, (at - middle) / 10) for at, own in enumerate(by_name)]]
    gap, ticks = len(range(min(names), max(names) + 1)) / _MOST_TICKS, list[int]()
    for at in sorted(names, reverse=True):
        if not ticks or ticks[-1] - at >= gap:
            ticks.append(at)
    x_ticks = [(f"{x.percent(at):.2f}", names[at]) for at in ticks]
    return Chart(plots, x_ticks, frame.y_ticks(), frame.places([(0, target)])[0][1])


def _series(frame: LineChart, rows: list[Row], aside: float) -> Series:
    def path(points: Sequence[Point]) -> str:
        return " ".join(map(",".join, frame.places(points)))

    series = Series(rows[0].name, [], [], [], [])
    figures = [(number_of(r.period or ""), r.accuracy or 0, *(r.interval or ())) for r in rows]
    for _, run in groupby(enumerate(figures), lambda each: each[1][0] - each[0]):
        points = [[(at + aside, y) for y in heights] for _, (at, *heights) in run]
        middles, lows, highs = zip(*points, strict=True)
        series.dots.extend(frame.places(middles))
        if len(points) == 1:
            series.ranges.append((frame.places(lows)[0], frame.places(highs)[0]))
        else:
            series.lines.append(path(middles))
            series.bands.append(path(lows + highs[::-1]))
    return series
