"""All that a detector is handed: behaviour, and never a role, truth label, move, reward or seed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from simulation.engine.evidence.measure import Figures, Measure
from simulation.engine.texts import Texts
from simulation.engine.world.chance import Array
from simulation.engine.world.events import joined

RECENT_STEPS = 8
TEXT_ACCOUNTS = 250  # The most cited, which the text lists. All those of crowd fit.
_FEWEST_STANDING_OUT, _MOST_STANDING_OUT = 10, 100  # By each measure; max_flags if between.


@dataclass(frozen=True)
class Observation:
    """In full, as arrays. `simulation.engine.describing` gives its bounded data and text."""

    step: int
    steps: int
    previous_review: int
    max_flags: int
    flag_lasts: int | str
    # By account.
    posts_made: Array
    citations_made: Array
    cited: Array
    ever_flagged: Array
    still_covered: Array  # By an earlier flag that lasts through this review.
    burned: Array
    # An array for each of the latest steps, reaching back at least to the previous review.
    recent_posts: Sequence[Array]
    recent_citations: Sequence[Array]
    earlier_flags: Sequence[tuple[int, Sequence[int]]]
    texts: Texts
    evidence: Mapping[Measure, Figures]  # As of the latest review.
    evidence_from: int  # The first step that it counts.

    @property
    def accounts(self) -> int:
        return len(self.cited)

    @cached_property
    def posts(self) -> Array:
        """Those since the previous review."""
        return self._since_review(self.recent_posts)

    @cached_property
    def citations(self) -> Array:
        """Those since the previous review."""
        return self._since_review(self.recent_citations)

    def most_cited(self, count: int) -> Array:
        """Accounts, the most cited first and then by id."""
        return leaders(self.cited, count)

    def highest(self, measure: Measure, count: int) -> list[int]:
        """Accounts that are neither burned nor under a flag, the highest by the measure first."""
        ranks = measure.rank(self.evidence[measure])
        among = np.flatnonzero((ranks > -np.inf) & ~self.still_covered & ~self.burned)
        return list(among[leaders(ranks[among], count)].tolist())

    @cached_property
    def standing_out(self) -> list[int]:
        """The accounts whose evidence the text and the data show: the highest by each measure."""
        count = min(max(self.max_flags, _FEWEST_STANDING_OUT), _MOST_STANDING_OUT)
        return list(dict.fromkeys(a for each in self.evidence for a in self.highest(each, count)))

    def figures_of(self, account: int) -> dict[str, float]:
        by_measure = self.evidence.values()
        return {
            name: float(column[account]) for each in by_measure for name, column in each.items()
        }

    def evidence_on(self, account: int, *measures: Measure) -> str:
        """In the words of the text, which has every measure."""
        wording = ", ".join(measure.wording for measure in measures or self.evidence)
        return f"account {account} has {wording.format_map(self.figures_of(account))}"

    def _since_review(self, by_step: Sequence[Array]) -> Array:
        since = by_step[len(by_step) - (self.step - self.previous_review) :]
        return joined(since or [by_step[-1][:0]])


def leaders(scores: Array, count: int) -> Array:
    """The positions of the highest scores, highest first, with ties in order of position."""
    among = np.arange(len(scores))
    if 0 < count < len(scores):
        among = np.flatnonzero(scores >= np.partition(scores, -count)[-count])
    return among[np.argsort(-scores[among], kind="stable")[:count]]
