"""The usual adversary, which draws each move from the episode's seed."""

from collections.abc import Sequence

import numpy as np

from simulation.engine.adversaries.moves import Alert, Move
from simulation.engine.vocabulary import MOVES

RULE = "seeded rule"
_REASONS = {
    "MIMIC": "The seeded rule drew a change of voice.",
    "PIVOT": "The seeded rule drew a change of topic.",
    "BURN": "The seeded rule drew closing the account.",
    "WAIT": "The seeded rule drew no change.",
}


def by_rule(alert: Alert, chances: Sequence[float], rng: np.random.Generator) -> Move:
    action = MOVES[rng.choice(len(MOVES), p=chances)]
    params = {
        "MIMIC": {"persona": alert.personas[rng.integers(len(alert.personas))]},
        "PIVOT": {"topic": alert.topics[0]},
    }
    return Move(action, params.get(action, {}), _REASONS[action])
