"""The confidence at which a model can decide alone.

It is chosen by Learn then Test (Angelopoulos et al., 2021). The thresholds and their order depend
on the confidences and never on the errors, which is what lets each test be made at the full 0.05.
"""

from bisect import bisect_left
from dataclasses import dataclass

import numpy as np

from research.stats.accuracy import confidence_levels
from research.stats.ratings import Array, independent_cases

_RISK = 0.05
_MOST_CASES = 10**9
_SMALLEST_SHARE = 0.04  # With many cases, each threshold adds about a twentieth of them.


@dataclass(frozen=True)
class Promise:
    threshold: float
    cases: int
    error: float
    bound: float


@dataclass(frozen=True)
class Shortfall:
    error: float  # At the first threshold that has enough cases, or at the last.
    growth: float | None  # How many times more cases it would take. None if more would not help.


@dataclass(frozen=True)
class _Level:
    confidence: float
    cases: int
    size: float  # What the cases are worth as independent ones.
    error: float

    @property
    def bound(self) -> float:
        return _bound(self.error * self.size, self.size)


def learn_then_test(
    confidence: Array, errors: Array, max_error: float, clusters: Array | None = None
) -> Promise | Shortfall | None:
    """A NaN confidence always defers, and with no other the result is None.

    The test assumes the worst of a cluster: that it is all right or all wrong.
    """
    levels = []
    for level in confidence_levels(confidence).tolist():
        alone = confidence >= level
        cases = int(np.count_nonzero(alone))
        size = cases if clusters is None else independent_cases(clusters[alone])
        levels.append(_Level(level, cases, size, float(errors[alone].mean())))
    if not levels:
        return None
    enough = (at for at, each in enumerate(levels) if _bound(0, each.size) <= max_error)
    first, passed = next(enough, len(levels) - 1), None
    for each in levels[first:]:
        if each.bound > max_error:
            break
        passed = Promise(each.confidence, each.cases, each.error, each.bound)
    return passed or Shortfall(levels[first].error, _growth(levels, first, max_error))


def _growth(levels: list[_Level], first: int, max_error: float) -> float | None:
    """The least with which the test could begin with a pass, if the rates of error hold."""
    tested, smallest = levels[first], _SMALLEST_SHARE * levels[-1].cases
    hopes = [(each, each.error) for each in levels[: first + 1] if each.cases >= smallest]
    if 1 - _bound((1 - tested.error) * tested.size, tested.size) < max_error:
        # It may have been unlucky, since its error is not shown to be too high.
        hopes += [(tested, each.error) for each in levels[first:]]
        if _bound(0, tested.size) > max_error and all(rate >= max_error for _, rate in hopes):
            hopes.append((tested, 0))  # Its rates rest on too few cases to go by.
    found = (_more(level, rate, max_error) / level.size for level, rate in hopes)
    return None if np.isinf(least := min(found, default=np.inf)) else least


def _more(level: _Level, rate: float, max_error: float) -> float:
    """The further cases, wrong at this rate, after which it would pass."""

    def passes(more: int) -> bool:
        errors = level.error * level.size + rate * more
        return _bound(errors, level.size + more) <= max_error

    if rate >= max_error or not passes(_MOST_CASES):
        return np.inf
    return bisect_left(range(_MOST_CASES), True, key=passes)


def _bound(errors: float, cases: float) -> float:
    """It is at most E exactly when the binomial test rejects an error of E or more."""
    from scipy.special import betaincinv

    return float(betaincinv(errors + 1, cases - errors, 1 - _RISK)) if errors < cases else 1.0
