"""A count out of a total, which says how little it may mean."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

FEWEST = 10
_Z = 1.96


@dataclass(frozen=True)
class Share:
    count: int
    total: int

    @classmethod
    def of(cls, outcomes: Iterable[bool]) -> "Share":
        listed = list(outcomes)
        return cls(sum(listed), len(listed))

    @property
    def is_few(self) -> bool:
        return self.total < FEWEST

    @property
    def percent(self) -> int:
        """Only all is 100, and only none is 0."""
        if 0 < self.count < self.total:
            return min(max(round(100 * self.count / self.total), 1), 99)
        return 100 if self.count else 0

    @property
    def interval(self) -> tuple[int, int]:
        """Wilson's 95% interval in per cent, which stays wide for five right out of five."""
        if not self.total:
            return 0, 100
        centre = self.count + _Z**2 / 2
        half = _Z * math.sqrt(self.count * (self.total - self.count) / self.total + _Z**2 / 4)
        scale = 100 / (self.total + _Z**2)
        return round((centre - half) * scale), round((centre + half) * scale)

    @property
    def heat(self) -> str:
        """Its class in a heat map of right answers."""
        if self.total < FEWEST // 2:
            return "few"
        return f"heat-{sum(self.percent < bound for bound in (90, 75, 60, 45))}"
