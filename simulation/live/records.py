"""Stored simulations, read back as the engine's records and files."""

from collections.abc import Iterable, Iterator

import numpy as np

from simulation.engine import Events, Record, Result
from simulation.engine.files import sft
from simulation.engine.files.episode_files import files_of, folder_name, trace
from simulation.engine.vocabulary import AMPLIFIER, NEUTRAL, PROPAGANDIST
from simulation.live.banks import texts_of
from simulation.models import Batch, Reveal, Simulation

_File = tuple[str, Iterable[str]]


def events_of(simulation: Simulation) -> Iterator[Events]:
    updates = simulation.updates.exclude(packed_events=None).order_by("number")
    return filter(None, (update.events for update in updates))


def record_of(simulation: Simulation) -> Record:
    reveal = Reveal.objects.get(pk=simulation.pk)
    roles = np.full(simulation.rules.accounts, NEUTRAL)
    roles[reveal.amplifiers], roles[reveal.propagandists] = AMPLIFIER, PROPAGANDIST
    return Record(
        parameters=simulation.rules,
        seed=simulation.seed,
        detector=simulation.player.name,
        adversary=simulation.adversary_name,
        roles=roles,
        events=list(events_of(simulation)),
        turns=[review.turn for review in simulation.reviews.all()],
        moves=reveal.moves,
        result=Result(**{name: getattr(simulation, name) for name in Result.__dataclass_fields__}),
        texts=texts_of(simulation.bank_id),
    )


def episode_files(simulations: Iterable[Simulation]) -> Iterator[_File]:
    for simulation in simulations:
        folder = folder_name(simulation.position or 0)
        for name, pieces in files_of(record_of(simulation)).items():
            yield f"{folder}/{name}", pieces


def finished_episodes(batch: Batch) -> list[Simulation]:
    return list(
        Simulation.objects.filter(batch=batch).finished().with_players().order_by("position")
    )


def training_files(batch: Batch, *, min_f1: float, test_share: float) -> Iterator[_File]:
    good = [each for each in finished_episodes(batch) if (each.f1 or 0) >= min_f1]
    for is_test, name in sft.FILES.items():
        yield name, _examples(e for e in good if sft.is_test(e.seed, test_share) == is_test)


def count_examples(batch: Batch, *, min_f1: float, test_share: float) -> tuple[int, int]:
    """The lines that `training_files` gives for training, and for testing."""
    good = Simulation.objects.filter(batch=batch, f1__gte=min_f1).finished()
    counts = {False: 0, True: 0}
    for seed, replies in good.values_list("seed", "reply_counts"):
        parsed = batch.rules.reviews - (replies["unparsed"] if replies else 0)
        counts[sft.is_test(seed, test_share)] += parsed
    return counts[False], counts[True]


def _examples(simulations: Iterable[Simulation]) -> Iterator[str]:
    for each in simulations:
        traces = [trace(review.turn, each.player.name) for review in each.reviews.all()]
        yield from sft.examples(each.seed, traces)
