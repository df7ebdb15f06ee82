"""Statistics of agreement and accuracy, with no Django import.

Labels are whole numbers from 0, and `INVALID` is an answer that agrees with nothing. What is
undefined is None. SciPy is imported only by the functions that need it.
"""

from moot.lib.intervals import Interval, share_interval
from moot.lib.intervals import difference_interval as mean_interval
from research.stats.accuracy import McNemar, Threshold, deferral_curve, macro_f1, mcnemar
from research.stats.agreement import cohen_kappa, fleiss_kappa, krippendorff_alpha, raw_agreement
from research.stats.alone import Promise, Shortfall, learn_then_test
from research.stats.annotators import (
    FEWEST_CASES,
    FEWEST_PEOPLE,
    AnnotatorTest,
    Contest,
    alternative_annotator_test,
)
from research.stats.groups import SIGNIFICANT, Excess, excess_of, holm
from research.stats.rates import (
    CalibrationBin,
    CurvePoint,
    Flags,
    Ranking,
    calibration,
    count_flags,
    precision_at,
    precision_interval_at,
)
from research.stats.ratings import INVALID, Ratings, agree

__all__ = [
    "FEWEST_CASES",
    "FEWEST_PEOPLE",
    "INVALID",
    "SIGNIFICANT",
    "AnnotatorTest",
    "CalibrationBin",
    "Contest",
    "CurvePoint",
    "Excess",
    "Flags",
    "Interval",
    "McNemar",
    "Promise",
    "Ranking",
    "Ratings",
    "Shortfall",
    "Threshold",
    "agree",
    "alternative_annotator_test",
    "calibration",
    "cohen_kappa",
    "count_flags",
    "deferral_curve",
    "excess_of",
    "fleiss_kappa",
    "holm",
    "krippendorff_alpha",
    "learn_then_test",
    "macro_f1",
    "mcnemar",
    "mean_interval",
    "precision_at",
    "precision_interval_at",
    "raw_agreement",
    "share_interval",
]
