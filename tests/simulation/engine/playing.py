"""Short ways to drive the engine."""

import numpy as np

from simulation.engine import ROLES, Answer, Detector, Episode, Events, Flag, play, preset
from simulation.engine.packing import pack, unpack

STILL = {"move_chances": (0, 0, 0, 1)}  # Propagandists that do not react.


class Scripted(Detector):
    name = "scripted"

    def __init__(self, flags_at):
        super().__init__()
        self.flags_at = flags_at

    def decide(self, seen):
        return Answer([Flag(account_id=account) for account in self.flags_at.get(seen.step, [])])


def ids(episode, role):
    return np.flatnonzero(episode.roles == ROLES.index(role)).tolist()


def played(name, seed, flags_at=None, **changes):
    """The episode and all its events."""
    episode = Episode(preset(name, **changes), seed)
    script = flags_at(episode) if flags_at else {}
    return episode, Events.join(play(episode, Scripted(script)).events)


def at_a_review(episode):
    while not episode.awaits_review:
        episode.advance()
    return episode


def without_evidence(saved):
    """A saved episode that, like those of 0.1.0, has no ledger."""
    values, arrays = unpack(saved)
    del values["ledger"]
    return pack(values, {name: array for name, array in arrays.items() if "/" not in name})
