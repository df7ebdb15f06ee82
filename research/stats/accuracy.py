"""Answers against a key."""

from dataclasses import dataclass
from decimal import ROUND_FLOOR, Decimal

import numpy as np

from moot.lib.intervals import Interval, share_interval
from research.stats.ratings import INVALID, Array, agree

_MOST_THRESHOLDS = 21


@dataclass(frozen=True)
class McNemar:
    only_first: int  # Cases that the first got right and the second did not.
    only_second: int
    chi_square: float | None  # Without the continuity correction.
    exact_p: float


@dataclass(frozen=True)
class Threshold:
    confidence: float
    cases: int  # Those with at least this confidence.
    share: float
    error_rate: float
    error_interval: Interval | None


def macro_f1(answers: Array, key: Array) -> float | None:
    """The mean over labels that either side uses. An invalid answer is a miss, not a label."""
    if not len(key):
        return None
    uses = np.bincount(np.concatenate([key, answers[answers != INVALID]]))
    hits = np.bincount(key[agree(answers, key)], minlength=len(uses))
    return float(np.mean(2 * hits[uses > 0] / uses[uses > 0]))


def mcnemar(first: Array, second: Array, clusters: Array | None = None) -> McNemar:
    """From whether each of two players was right, on the same cases.

    A cluster is one observation: the exact test counts those in which each player did better.
    """
    from scipy.stats import binom

    leads = first.astype(int) - second
    only_first, only_second = int(np.sum(leads > 0)), int(np.sum(leads < 0))
    if clusters is not None:
        leads = np.bincount(np.unique(clusters, return_inverse=True)[1], leads)
    b, c = np.sum(leads > 0), np.sum(leads < 0)
    exact = min(1.0, 2 * float(binom.cdf(min(b, c), b + c, 0.5)))
    chi_square = float(leads.sum() ** 2 / (leads @ leads)) if b + c else None
    return McNemar(only_first, only_second, chi_square, exact)


def round_quantiles(values: Array, count: int) -> Array:
    """Evenly spaced ones of values from 0 to 1, without repeats. So that they can be typed, each is
    rounded down to three digits of its distance from 0 or 1, as in 0.000712 and 0.99874."""
    found = []
    for value in np.quantile(values, np.linspace(0, 1, count), method="lower").tolist():
        exact = Decimal(repr(value))
        step = Decimal(10) ** (min(exact, 1 - exact).adjusted() - 2)
        found.append(float(exact.quantize(step, ROUND_FLOOR)))
    return np.unique(found)


def confidence_levels(confidence: Array) -> Array:
    """From the highest down: each confidence, or every fifth percentile of many."""
    given = confidence[~np.isnan(confidence)]
    levels = np.unique(given)
    if len(levels) > _MOST_THRESHOLDS:
        levels = round_quantiles(given, _MOST_THRESHOLDS)
    return levels[::-1]


def deferral_curve(
    confidence: Array, errors: Array, clusters: Array | None = None, *, unanswered: int = 0
) -> list[Threshold]:
    """From the highest threshold down. NaN confidences and `unanswered` cases always defer."""
    curve = []
    for level in confidence_levels(confidence):
        alone = confidence >= level
        count, wrong = int(alone.sum()), errors[alone]
        interval = share_interval(wrong, None if clusters is None else clusters[alone])
        share = count / (len(confidence) + unanswered)
        curve.append(Threshold(float(level), count, share, float(wrong.mean()), interval))
    return curve
