"""Flags the accounts that a small trained network takes for propagandists."""

import math
from itertools import compress

import numpy as np

from simulation.engine.detectors.evidence import explained
from simulation.engine.detectors.protocol import Answer, Detector
from simulation.engine.learning.features import FEATURES, MEASURES, REASONS, features
from simulation.engine.learning.weights import Weights, shipped
from simulation.engine.messages import Flag
from simulation.engine.observation import Observation, leaders
from simulation.engine.world.chance import Array

# A wrong flag cannot be taken back, so it asks for more while there is time for more evidence.
# Tuned on crowd's seeds 0 to 279.
_FIRST_BAR, _LAST_BAR = 0.97, 0.6
_MAIN_REASON = 1 / 3  # Of the weight of the strongest.
_MOST_CONFIDENT = 0.99


class Learned(Detector):
    name = "learned"
    measures = MEASURES

    def __init__(self, weights: Weights | None = None) -> None:
        super().__init__()
        self.weights = weights or shipped()

    def decide(self, seen: Observation) -> Answer:
        rows = features(seen)
        odds = self.weights.log_odds(rows)
        among = np.flatnonzero(~seen.still_covered & ~seen.burned)
        ranked = among[leaders(odds[among], seen.max_flags)].tolist()
        bar = _FIRST_BAR + (_LAST_BAR - _FIRST_BAR) * seen.step / seen.steps
        picks = [account for account in ranked if odds[account] > math.log(bar / (1 - bar))]
        if not picks:
            nearest = [a for a in ranked[:1] if a in seen.standing_out]
            shown = "".join(f" The nearest: {seen.evidence_on(a)}." for a in nearest)
            return Answer(reasoning=f"No open account is likely enough yet.{shown}")
        groups: dict[str, list[int]] = {}
        for account, reasons in zip(picks, self._reasons(rows, picks), strict=True):
            groups.setdefault(reasons, []).append(account)
        sentences = (
            f"Mainly for {reasons}: {explained(group, seen.evidence_on, shown=seen.standing_out)}."
            for reasons, group in groups.items()
        )
        flags = [Flag(account_id=a, confidence=self._confidence(odds[a])) for a in picks]
        return Answer(flags, " ".join(sentences))

    def _confidence(self, log_odds: float) -> float:
        return min(round(self.weights.confidence(log_odds), 2), _MOST_CONFIDENT)

    def _reasons(self, rows: Array, accounts: list[int]) -> list[str]:
        """A reason weighs as much as the odds fall when its features are the median account's."""
        own, ordinary, log_odds = rows[accounts], np.median(rows, axis=0), self.weights.log_odds
        without = (np.where(np.isin(FEATURES, each), ordinary, own) for each in REASONS.values())
        falls = log_odds(own) - np.array([log_odds(each) for each in without])
        strongest = falls.max(axis=0)
        is_main = falls >= np.minimum(strongest, _MAIN_REASON * strongest)
        return [" and ".join(compress(REASONS, each)) for each in is_main.T]
