"""The ways in which a campaign can amplify its posts, and what each costs it."""

from dataclasses import dataclass, field
from typing import Any

from simulation.engine.parameters import Parameters


@dataclass(frozen=True)
class Tactic:
    meaning: str
    turnout: float  # The share of recruits that still cite the campaign's post.
    changes: dict[str, Any] = field(default_factory=dict)  # To the network's parameters.
    gap: int = 0  # Steps between one recruit and the next.
    staggers: bool = False
    covers: bool = False

    def applied_to(self, p: Parameters) -> Parameters:
        return p.model_copy(update=self.changes) if self.changes else p


BURST = "BURST"
TACTICS = {
    BURST: Tactic("amplify in the usual way", 1.0),
    "SPREAD": Tactic("spread each burst, a citation every third step", 0.8, gap=3),
    "STAGGER": Tactic("give each citation an independent, ordinary delay", 0.75, staggers=True),
    "ROTATE": Tactic("draw new crews every ten steps", 0.9, {"crew_lasts": 10}),
    "WIDEN": Tactic("recruit from all amplifiers instead of a crew", 0.8, {"crew_size": None}),
    "COVER": Tactic("match each burst with one for an ordinary post", 0.75, covers=True),
}
NEED_CREWS = ("ROTATE", "WIDEN")


def allowed(*, evades: bool) -> list[str]:
    return list(TACTICS) if evades else [BURST]
