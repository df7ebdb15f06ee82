"""The accounts: who each is, and how it behaves. None of this is shown to a detector."""

from dataclasses import dataclass

import numpy as np

from simulation.engine.parameters import Parameters
from simulation.engine.vocabulary import AMPLIFIER, ANGLES, NEUTRAL, PERSONAS, PROPAGANDIST
from simulation.engine.world.chance import Array, Stream, distinct, generator


@dataclass
class Population:
    # By account. Every role has one topic, angle and persona, so none of them gives a role away.
    roles: Array
    personas: Array
    topics: Array
    angles: Array
    rates: Array
    popularity: Array
    activity: Array
    burned: Array
    # Ids in ascending order. `crews` has a row for each propagandist, and `fans` for each idol.
    propagandists: Array
    amplifiers: Array
    crews: Array
    idols: Array
    fans: Array

    def draw_crews(self, rng: np.random.Generator, rows: Array) -> None:
        if size := self.crews.shape[1]:
            picks = distinct(rng, len(rows), size, below=len(self.amplifiers))
            self.crews[rows] = self.amplifiers[picks]


def draw_population(p: Parameters, seed: int, topics: int) -> Population:
    rng, count = generator(seed, Stream.POPULATION), p.accounts
    roles = np.repeat(
        np.array([NEUTRAL, AMPLIFIER, PROPAGANDIST], np.int8),
        [p.neutrals, p.amplifiers, p.propagandists],
    )
    rng.shuffle(roles)
    neutrals = np.flatnonzero(roles == NEUTRAL)
    personas = rng.integers(len(PERSONAS), size=count, dtype=np.int8)
    personas[neutrals] = rng.permutation(np.resize(rng.permutation(len(PERSONAS)), p.neutrals))

    if p.persona_rates:
        rates = np.array(p.persona_rates)[personas]
    else:
        rates = rng.uniform(*p.rate_range, size=count)
    if not p.amplifiers_post:
        rates[roles == AMPLIFIER] = 0

    sigma = p.popularity_sigma
    popularity = p.popularity_mean * rng.lognormal(-(sigma**2) / 2, sigma, count)
    popularity[rng.choice(neutrals, p.influencers, replace=False)] = p.influencer_popularity
    activity = rng.lognormal(0, p.activity_sigma, count)
    fans_each = p.fan_group_size if p.fan_groups else 0
    return Population(
        roles=roles,
        personas=personas,
        topics=rng.integers(topics, size=count, dtype=np.int16),
        angles=rng.integers(len(ANGLES), size=count, dtype=np.int8),
        rates=rates,
        popularity=popularity,
        activity=activity / activity.sum(),
        burned=np.zeros(count, bool),
        propagandists=np.flatnonzero(roles == PROPAGANDIST),
        amplifiers=np.flatnonzero(roles == AMPLIFIER),
        crews=np.zeros((p.propagandists, min(p.crew_size or 0, p.amplifiers)), np.int32),
        idols=np.sort(rng.choice(neutrals, p.fan_groups, replace=False)),
        fans=distinct(rng, p.fan_groups, fans_each, below=count),
    )
