"""All that a detector is handed: behaviour, and never a role, truth label, move, reward or seed."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from simulation.engine.texts import Texts
from simulation.engine.world.chance import Array
from simulation.engine.world.events import joined

RECENT_STEPS = 8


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

    def _since_review(self, by_step: Sequence[Array]) -> Array:
        since = by_step[len(by_step) - (self.step - self.previous_review) :]
        return joined(since or [by_step[-1][:0]])


def leaders(scores: Array, count: int) -> Array:
    """The positions of the highest scores, highest first, with ties in order of position."""
    among = np.arange(len(scores))
    if 0 < count < len(scores):
        among = np.flatnonzero(scores >= np.partition(scores, -count)[-count])
    return among[np.argsort(-scores[among], kind="stable")[:count]]
