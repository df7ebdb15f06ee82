"""Flags authors whose citations arrive together more often than chance would bring them."""

from simulation.engine.detectors.evidence import explained
from simulation.engine.detectors.protocol import Answer, Detector
from simulation.engine.evidence.timing import THRESHOLD, TIMING
from simulation.engine.messages import Flag
from simulation.engine.observation import Observation


class Synchrony(Detector):
    name = "synchrony"
    measures = (TIMING,)

    def decide(self, seen: Observation) -> Answer:
        z, ranked = seen.evidence[TIMING]["z"], seen.highest(TIMING, seen.max_flags)
        if not ranked:
            return Answer(reasoning="No open account has enough pairs of citations so far.")

        def evidence(account: int) -> str:
            return seen.evidence_on(account, TIMING)

        picks = [account for account in ranked if z[account] > THRESHOLD]
        if not picks:
            nearest = f"The nearest: {evidence(ranked[0])}."
            return Answer(reasoning=f"No open account is above z = {THRESHOLD}. {nearest}")
        flags = [Flag(account_id=a, confidence=round(1 - THRESHOLD / z[a] / 2, 2)) for a in picks]
        found = explained(picks, evidence, shown=seen.standing_out)
        return Answer(flags, f"Above z = {THRESHOLD}: {found}.")
