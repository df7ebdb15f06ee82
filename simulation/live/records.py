"""Stored simulations, read back as the engine's records and files."""

from collections.abc import Iterable, Iterator
from dataclasses import fields

import numpy as np

from simulation.engine import Events, Record, Result
from simulation.engine.files.episode_files import files_of, folder_name
from simulation.engine.vocabulary import AMPLIFIER, NEUTRAL, PROPAGANDIST
from simulation.live.banks import texts_of
from simulation.models import Reveal, Simulation


def events_of(simulation: Simulation) -> Iterator[Events]:
    updates = simulation.updates.exclude(packed_events=None).order_by("number")
    yield from filter(None, (update.events for update in updates))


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
        result=Result(**{each.name: getattr(simulation, each.name) for each in fields(Result)}),
        texts=texts_of(simulation.bank_id),
    )


def episode_files(simulations: Iterable[Simulation]) -> Iterator[tuple[str, Iterable[str]]]:
    for simulation in simulations:
        folder = folder_name(simulation.position or 0)
        for name, pieces in files_of(record_of(simulation)).items():
            yield f"{folder}/{name}", pieces
