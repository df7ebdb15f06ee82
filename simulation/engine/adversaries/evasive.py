"""The adversary that changes the whole campaign's tactic, away from those that get it caught."""

import math

from simulation.engine.adversaries.moves import Alert, Move
from simulation.engine.world.chance import Stream, generator
from simulation.engine.world.tactics import BURST, TACTICS

EVASIVE = "evasive"
# Tuned on crowd's seeds 0 to 199. A campaign suspects its timing first, so it hopes for less from
# the tactics that keep their bursts, and each campaign has its own leanings.
_HOPES = {BURST: 1.0, "SPREAD": 1.0, "STAGGER": 0.9}
_OTHER_HOPE, _LEANING = 0.7, 0.15
_HALVING_SHARE = 1 / 6  # A tactic is worth half for each such share of the propagandists caught.


def evade(alert: Alert, seed: int, propagandists: int) -> Move | None:
    """The move to the tactic that is worth most, or None if that is the present one."""
    draws = generator(seed, Stream.LEANINGS).uniform(1 - _LEANING, 1 + _LEANING, len(TACTICS))
    leanings = dict(zip(TACTICS, draws, strict=True))
    tried, halving = alert.experience, max(1, _HALVING_SHARE * propagandists)

    def log_worth(name: str) -> float:
        hope = _HOPES.get(name, _OTHER_HOPE) * leanings[name]
        return math.log2(TACTICS[name].turnout * hope) - tried[name].caught / halving

    best = max(tried, key=log_worth)
    if best == alert.tactic:
        return None
    now, then = tried[alert.tactic], tried[best]
    record = f"{then.caught:.1f} in {then.steps}" if then.steps else "not been tried"
    return Move(
        best,
        reasoning=f"{alert.tactic} has had {now.caught:.1f} members caught in {now.steps} steps. "
        f"{best} has {'had ' * bool(then.steps)}{record}, and keeps "
        f"{TACTICS[best].turnout:.0%} of the recruits.",
    )
