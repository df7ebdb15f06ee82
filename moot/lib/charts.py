"""Lays out line charts, which templates/parts/line_chart.html draws as SVG."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

Point = tuple[float, float]


@dataclass(frozen=True)
class Axis:
    label: str
    ticks: list[float]
    style: str = "g"  # How a tick is formatted.

    @classmethod
    def covering(cls, label: str, values: Sequence[float], style: str = "g") -> "Axis":
        """About five round ticks, from zero or below."""
        low, high = min([0, *values]), max([0, *values])
        rough = (high - low or 1) / 5
        unit = 10 ** math.floor(math.log10(rough))
        gap = next(unit * size for size in (1, 2, 2.5, 5, 10) if unit * size >= rough * 0.999)
        first, last = math.floor(low / gap + 1e-9), math.ceil(high / gap - 1e-9)
        return cls(
            label, [round(n * gap, 9) for n in range(first, max(last, first + 1) + 1)], style
        )

    def percent(self, value: float) -> float:
        return 100 * (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])


@dataclass(frozen=True)
class LineChart:
    title: str
    x: Axis
    y: Axis
    lines: Sequence[tuple[str, Sequence[Point]]]
    band: Sequence[Point] = ()  # The outline of an interval around the first line.
    marks: Sequence[Point] = ()  # A point to stand out on each of the first lines.

    def x_ticks(self) -> list[tuple[str, str]]:
        return [(f"{self.x.percent(t):.2f}", format(t, self.x.style)) for t in self.x.ticks]

    def y_ticks(self) -> list[tuple[str, str]]:
        return [(f"{100 - self.y.percent(t):.2f}", format(t, self.y.style)) for t in self.y.ticks]

    def paths(self) -> list[tuple[str, str]]:
        return [(name, self._points(points)) for name, points in self.lines]

    def band_path(self) -> str:
        return self._points(self.band)

    def mark_places(self) -> list[tuple[str, str]]:
        return self.places(self.marks)

    def places(self, points: Sequence[Point]) -> list[tuple[str, str]]:
        """How far each is across and down the plot, from 0 to 100."""
        return [(f"{self.x.percent(x):.2f}", f"{100 - self.y.percent(y):.2f}") for x, y in points]

    def _points(self, points: Sequence[Point]) -> str:
        return " ".join(map(",".join, self.places(points)))
