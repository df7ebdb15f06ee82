"""What a detector is, and the built-in ones. A new one is a module and a name in this list."""

from collections.abc import Callable

from simulation.engine.detectors.learned import Learned
from simulation.engine.detectors.protocol import Detector
from simulation.engine.detectors.simple import MostCited, Random, Wait
from simulation.engine.detectors.synchrony import Synchrony

DETECTORS: dict[str, Callable[[], Detector]] = {
    kind.name: kind for kind in (Wait, Random, MostCited, Synchrony, Learned)
}
