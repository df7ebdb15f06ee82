"""Rewards at a review, and the result of an episode."""

from dataclasses import dataclass

import numpy as np

from simulation.engine.vocabulary import AMPLIFIER, PROPAGANDIST
from simulation.engine.world.chance import Array

# By role, in tenths of a point so that sums are exact.
_FIRST_FLAG = np.array([-20, -10, 20])
_LATER_FLAG = np.array([-2, -2, 0])
_MISSED = -1


@dataclass(frozen=True)
class Result:
    """Over every account ever flagged. A share of nothing is 0."""

    reward: float
    precision: float
    recall: float
    f1: float
    steps_to_detection: float | None  # The mean step of the first flag on each one caught.
    # The amplifiers' citations of the propagandists' posts. Unknown if 0.1.0 began the episode.
    reach: int | None = None


def reward(roles: Array, is_first: Array, *, missed: int) -> float:
    """For flags on accounts of these roles, while `missed` propagandists post under no flag."""
    points = np.where(is_first, _FIRST_FLAG[roles], _LATER_FLAG[roles]).sum()
    return int(points + _MISSED * missed) / 10


def reach(roles: Array, citations: Array) -> int:
    citers = citations["account"].compress(roles.take(citations["author"]) == PROPAGANDIST)
    return int(np.count_nonzero(roles.take(citers) == AMPLIFIER))


def result(roles: Array, first_flagged: Array, rewards: list[float], reach: int | None) -> Result:
    """`first_flagged` holds a step for each account, or 0."""
    flagged, guilty = first_flagged > 0, roles == PROPAGANDIST
    caught_at = first_flagged[flagged & guilty]
    hits, flags, targets = len(caught_at), int(flagged.sum()), int(guilty.sum())
    return Result(
        reward=round(sum(rewards), 1),
        precision=hits / (flags or 1),
        recall=hits / (targets or 1),
        f1=2 * hits / (flags + targets or 1),
        steps_to_detection=float(caught_at.mean()) if hits else None,
        reach=reach,
    )
