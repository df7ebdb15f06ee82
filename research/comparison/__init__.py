"""People against models: on a set of cases, and on InfoNet's seeds."""

from research.comparison.detectors import DetectorComparison, compare_detectors
from research.comparison.figures.building import EPSILONS, KEYS
from research.comparison.results import Comparison
from research.comparison.snapshots import compare

__all__ = ["EPSILONS", "KEYS", "Comparison", "DetectorComparison", "compare", "compare_detectors"]
