"""A count out of a total, with its 95% interval."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from moot.lib import heat
from moot.lib.intervals import Interval, count_interval, share_interval
from training.progress.history import Answer

_FEWEST_FOR_A_PERCENTAGE = 10
_WIDEST = 2 / 3  # An interval wider than this says nothing. That of 5 of 10 is just narrower.


@dataclass(frozen=True)
class Share:
    count: int = 0
    total: int = 0
    over_queues: Interval | None = None  # Where some of the answers come from one queue.

    @classmethod
    def of(cls, answers: Sequence[Answer], outcomes: Sequence[bool] | None = None) -> Self:
        """How many were right, or else how many have a true outcome."""
        outcomes = [each.right for each in answers] if outcomes is None else outcomes
        queues = [str(each.episode or at) for at, each in enumerate(answers)]
        if len(set(queues)) == len(queues):
            return cls(sum(outcomes), len(outcomes))
        return cls(sum(outcomes), len(outcomes), share_interval(outcomes, queues) or (0, 1))

    @classmethod
    def on(cls, topic: str, answers: Sequence[Answer]) -> Self:
        """How many were right about a topic that they all count under."""
        return cls.of(answers, [each.marks_by_topic[topic] for each in answers])

    def __add__(self, other: "Share") -> "Share":
        return Share(self.count + other.count, self.total + other.total)

    @property
    def ends(self) -> Interval:
        return self.over_queues or count_interval(self.count, self.total)

    @property
    def interval(self) -> tuple[int, int]:
        """In per cent."""
        low, high = self.ends
        return round(100 * low), round(100 * high)

    @property
    def is_few(self) -> bool:
        low, high = self.ends
        return high - low > _WIDEST

    @property
    def has_percentage(self) -> bool:
        return self.total >= _FEWEST_FOR_A_PERCENTAGE and not self.is_few

    @property
    def percent(self) -> int:
        """Rounding never turns most into 100, nor a few into 0."""
        if 0 < self.count < self.total:
            return min(max(round(100 * self.count / self.total), 1), 99)
        return 100 if self.count else 0

    @property
    def heat(self) -> str:
        return heat.shade(self.total - self.count, self.total)
