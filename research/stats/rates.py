"""Flagging the posts that need action: by an answer, or by a score and a threshold."""

from dataclasses import dataclass

import numpy as np

from moot.lib.intervals import Interval, share_interval
from research.stats.accuracy import round_quantiles
from research.stats.ratings import Array

_STEPS, _BINS = 100, 10


@dataclass(frozen=True)
class Flags:
    true_positives: int
    false_positives: int
    false_negatives: int
    true_negatives: int
    precision: float | None
    recall: float | None
    false_positive_rate: float | None


@dataclass(frozen=True)
class CurvePoint(Flags):
    threshold: float  # A score at it is flagged.


@dataclass(frozen=True)
class CalibrationBin:
    low: float
    high: float  # It belongs to the next bin, unless it is 1.
    cases: int
    mean_score: float
    share: float  # Of its cases, those that need action.
    interval: Interval | None


def count_flags(flagged: Array, needed: Array) -> Flags:
    """From whether each post was flagged, and whether it needed action."""
    return _flags(
        int(np.sum(flagged & needed)), int(np.sum(flagged & ~needed)), needed.sum(), len(needed)
    )


def precision_at(prevalence: float, recall: float, false_positive_rate: float) -> float | None:
    caught = prevalence * recall
    return _share(caught, caught + (1 - prevalence) * false_positive_rate)


def precision_interval_at(
    prevalence: float, recall: Interval, false_positive_rate: Interval
) -> Interval:
    """From the worst ends of the two intervals to the best."""
    low = precision_at(prevalence, recall[0], false_positive_rate[1])
    high = precision_at(prevalence, recall[1], false_positive_rate[0])
    return low or 0.0, 1.0 if high is None else high


class Ranking:
    """Scores against a key. One above 1 is flagged at every threshold, and one below 0 at none."""

    def __init__(self, scores: Array, needed: Array) -> None:
        self._violations, self._harmless = np.sort(scores[needed]), np.sort(scores[~needed])

    def roc_auc(self) -> float | None:
        """The chance that a violation scores above a harmless post. A tie counts for half."""
        below = np.searchsorted(self._harmless, self._violations, "left").sum()
        not_above = np.searchsorted(self._harmless, self._violations, "right").sum()
        return _share((below + not_above) / 2, len(self._violations) * len(self._harmless))

    def average_precision(self) -> float | None:
        """The mean, over the violations, of the precision with the threshold at its score."""
        if not (len(self._violations) and len(self._harmless)):
            return None
        caught, wrongly = self._flagged_at(self._violations)
        return float(np.mean(caught / (caught + wrongly)))

    def curve(self, *also: float) -> list[CurvePoint]:
        """By rising threshold: at every score, or at each hundredth and percentile of many."""
        scores = np.concatenate([self._violations, self._harmless])
        scores = scores[(scores >= 0) & (scores <= 1)]
        if len(levels := np.unique(scores)) > _STEPS:
            levels = np.append(np.arange(_STEPS + 1) / _STEPS, round_quantiles(scores, _STEPS + 1))
        levels = np.union1d(levels, also)
        violations, cases = len(self._violations), len(self._violations) + len(self._harmless)
        return [
            CurvePoint(
                **vars(_flags(int(caught), int(wrongly), violations, cases)), threshold=level
            )
            for level, caught, wrongly in zip(
                levels.tolist(), *self._flagged_at(levels), strict=True
            )
        ]

    def _flagged_at(self, levels: Array) -> list[Array]:
        sides = self._violations, self._harmless
        return [len(scores) - np.searchsorted(scores, levels) for scores in sides]


def calibration(
    scores: Array, needed: Array, clusters: Array | None = None
) -> list[CalibrationBin]:
    """For each tenth of the range that holds a score."""
    place = np.searchsorted(np.arange(1, _BINS) / _BINS, scores, "right")
    bins = []
    for at in np.flatnonzero(np.bincount(place)).tolist():
        rows = np.flatnonzero(place == at)
        interval = share_interval(needed[rows], None if clusters is None else clusters[rows])
        means = float(scores[rows].mean()), float(needed[rows].mean())
        bins.append(CalibrationBin(at / _BINS, (at + 1) / _BINS, len(rows), *means, interval))
    return bins


def _flags(caught: int, wrongly: int, violations: int, cases: int) -> Flags:
    harmless = cases - violations
    rates = _share(caught, caught + wrongly), _share(caught, violations), _share(wrongly, harmless)
    return Flags(caught, wrongly, int(violations - caught), int(harmless - wrongly), *rates)


def _share(part: float, whole: float) -> float | None:
    return float(part / whole) if whole else None
