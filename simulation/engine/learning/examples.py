"""The episodes that the network is trained on, and their labelled rows of features."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from simulation.engine.detectors.protocol import Answer, Detector
from simulation.engine.detectors.synchrony import Synchrony
from simulation.engine.episode import Episode
from simulation.engine.learning.features import MEASURES, features
from simulation.engine.observation import Observation
from simulation.engine.parameters import preset
from simulation.engine.playing import play
from simulation.engine.vocabulary import PROPAGANDIST
from simulation.engine.world.chance import Array
from simulation.engine.world.tactics import BURST, TACTICS

EPISODES, FIRST_SEED = 260, 100_000  # Those of the weights that ship.
INNOCENTS_KEPT = 0.2  # As a share of how many of the propagandists' rows are.
_ROWS_KEPT, _CROWD = 0.5, preset("crowd")
_LARGER = (1000, 1000, 4000)


@dataclass(frozen=True)
class Examples:
    """From one episode."""

    rows: Array
    guilty: Array
    tactics: frozenset[str]  # Those that its campaign used.


def episodes(seeds: range, tactics: Sequence[str] = tuple(TACTICS)) -> Iterator[Episode]:
    """Mostly `crowd`: against the rule, evasion, each tactic alone, and no campaign."""
    campaigns = [[BURST], tactics, *([each] for each in tactics), tactics]
    kinds = [
        *((_CROWD, campaign) for campaign in campaigns),
        (preset("crowd", amplified_chance=0), [BURST]),
        (preset("classic"), [BURST]),
        (preset("classic", accounts=50), tactics),
    ]
    for place, seed in enumerate(seeds):
        rounds, kind = divmod(place, len(kinds) + 1)
        if kind < len(kinds):
            parameters, campaign = kinds[kind]
        else:
            parameters = preset("crowd", accounts=_LARGER[rounds % len(_LARGER)])
            campaign = campaigns[rounds // len(_LARGER) % len(campaigns)]
        yield Episode(parameters, seed, tactics=campaign)


def guilty(episode: Episode) -> Array:
    """By account. With no campaign, a propagandist does nothing that others do not."""
    found: Array = (episode.roles == PROPAGANDIST) & (episode.parameters.amplified_chance > 0)
    return found


def account_weight(accounts: int) -> float:
    """What one account of a network counts for, so that the largest do not decide everything."""
    return math.sqrt(_CROWD.accounts / accounts)


def examples(episode: Episode) -> Examples:
    """`synchrony` plays, so that the campaign has flags to answer."""
    recorder = _Recorder(guilty(episode), np.random.default_rng(episode.seed))
    play(episode, recorder, history=False)
    used = frozenset(tactic for _, tactic in episode.campaign.changes)
    return Examples(np.concatenate(recorder.rows), np.concatenate(recorder.labels), used)


class _Recorder(Detector):
    measures = MEASURES

    def __init__(self, guilty: Array, rng: np.random.Generator) -> None:
        super().__init__()
        self.rows: list[Array] = []
        self.labels: list[Array] = []
        self._guilty, self._rng, self._player = guilty, rng, Synchrony()

    def decide(self, seen: Observation) -> Answer:
        share = _ROWS_KEPT * account_weight(seen.accounts) * ~seen.burned
        copies = share * np.where(self._guilty, 1, INNOCENTS_KEPT) + self._rng.random(seen.accounts)
        kept = np.repeat(np.arange(seen.accounts), copies.astype(int))
        self.rows.append(features(seen)[kept])
        self.labels.append(self._guilty[kept])
        return self._player.decide(seen)
