"""A batch's finished episodes, as examples for fine-tuning."""

from collections.abc import Iterable, Iterator

from simulation.engine.files import sft
from simulation.engine.files.episode_files import trace
from simulation.models import Batch, Simulation, SimulationQuerySet


def training_files(
    batch: Batch, *, min_f1: float, test_share: float
) -> Iterator[tuple[str, Iterable[str]]]:
    good = list(_good(batch, min_f1).with_players().order_by("position"))
    for is_test, name in sft.FILES.items():
        yield name, _examples(e for e in good if sft.is_test(e.seed, test_share) == is_test)


def count_examples(batch: Batch, *, min_f1: float, test_share: float) -> tuple[int, int]:
    """The lines that `training_files` gives for training, and for testing."""
    counts = {False: 0, True: 0}
    for seed, replies in _good(batch, min_f1).values_list("seed", "reply_counts"):
        parsed = batch.rules.reviews - (replies["unparsed"] if replies else 0)
        counts[sft.is_test(seed, test_share)] += parsed
    return counts[False], counts[True]


def _good(batch: Batch, min_f1: float) -> SimulationQuerySet:
    return Simulation.objects.filter(batch=batch, f1__gte=min_f1).finished()


def _examples(simulations: Iterable[Simulation]) -> Iterator[str]:
    for each in simulations:
        traces = [trace(review.turn, each.player.name) for review in each.reviews.all()]
        yield from sft.examples(each.seed, traces)
