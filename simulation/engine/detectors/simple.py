"""The simple detectors: one that waits, one that guesses and one that counts citations."""

import zlib

import numpy as np

from simulation.engine.detectors.evidence import explained
from simulation.engine.detectors.protocol import Answer, Detector
from simulation.engine.messages import Flag
from simulation.engine.observation import TEXT_ACCOUNTS, Observation

_MOST_CITED_FROM_STEP = 30


class Wait(Detector):
    name = "wait"
    measures = ()

    def decide(self, seen: Observation) -> Answer:
        return Answer(reasoning="I wait at every review, whatever the network does.")


class Random(Detector):
    name = "random"
    measures = ()

    def decide(self, seen: Observation) -> Answer:
        # Seeded by what it sees, since the episode's seed is not a detector's to know.
        rng = np.random.default_rng([seen.step, zlib.crc32(seen.posts_made.tobytes())])
        count = min(seen.max_flags, seen.accounts)
        picks = rng.choice(seen.accounts, count, replace=False).tolist()
        flags = [Flag(account_id=account, confidence=0) for account in picks]
        return Answer(flags, f"I drew {count} of the {seen.accounts} accounts at random.")


class MostCited(Detector):
    name = "most-cited"
    measures = ()

    def decide(self, seen: Observation) -> Answer:
        if seen.step < _MOST_CITED_FROM_STEP:
            return Answer(reasoning=f"Step {seen.step} is too early to go by citations.")
        # A burned account is no longer cited. It keeps its place, or an innocent would take it.
        places = max(0, seen.max_flags - int(seen.burned.sum()))
        ranked, mean = seen.most_cited(seen.max_flags), seen.cited.mean()
        top = ranked[~seen.burned[ranked]][:places]
        picks = top[~seen.still_covered[top] & (seen.cited[top] > mean)].tolist()
        if not picks:
            return Answer(reasoning="None of the most cited is both open and free of a flag.")
        shown = set(ranked[:TEXT_ACCOUNTS].tolist())
        found = explained(picks, lambda a: f"account {a} has {seen.cited[a]}", shown=shown)
        return Answer(
            [Flag(account_id=a, confidence=round(1 - mean / seen.cited[a], 2)) for a in picks],
            f"The most cited accounts: {found}. The mean is {mean:.1f} citations.",
        )
