"""A batch's finished episodes, as examples for fine-tuning."""

from collections.abc import Iterable, Iterator
from typing import Any

from simulation.engine.files import sft
from simulation.models import Batch, Simulation, SimulationQuerySet


def training_files(
    batch: Batch, *, min_f1: float, test_share: float
) -> Iterable[tuple[str, Iterable[str]]]:
    good = _good(batch, min_f1).order_by("position")
    return sft.files([(each.seed, _traces(each)) for each in good], test_share).items()


def count_examples(batch: Batch, *, min_f1: float, test_share: float) -> tuple[int, int]:
    """The lines that `training_files` gives for training, and for testing."""
    counts = {False: 0, True: 0}
    for seed, replies in _good(batch, min_f1).values_list("seed", "reply_counts"):
        parsed = batch.rules.reviews - (replies["unparsed"] if replies else 0)
        counts[sft.is_test(seed, test_share)] += parsed
    return counts[False], counts[True]


def _good(batch: Batch, min_f1: float) -> SimulationQuerySet:
    return Simulation.objects.filter(batch=batch, f1__gte=min_f1).finished()


def _traces(simulation: Simulation) -> Iterator[dict[str, Any]]:
    for review in simulation.reviews.all():
        yield vars(review.turn)
