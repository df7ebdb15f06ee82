"""What a member of the campaign does on learning that it has been flagged."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from moot.lib.json_schemas import strict_object
from simulation.engine.adversaries.campaign import Experience
from simulation.engine.vocabulary import ANGLES, MOVES, PERSONAS
from simulation.engine.world.tactics import BURST, TACTICS

TOPICS_OFFERED = 8


@dataclass(frozen=True)
class Move:
    action: str  # One of MOVES or TACTICS.
    params: dict[str, str] = field(default_factory=dict)
    reasoning: str = ""
    unparsed: str = ""  # Why a model's reply could not be read, which makes the move a WAIT.
    reply: str = ""
    blocked: bool = False  # It is unparsed because the provider's filter refused the call.
    thinking: str = ""  # What a reasoning model wrote before its reply.


@dataclass(frozen=True)
class Alert:
    """What one member knows as it chooses."""

    account_id: int
    step: int
    flagged_at: int
    posts: int
    cited: int
    persona: str
    topic: str
    angle: str
    earlier_moves: int
    topics: Sequence[str]  # Those that it may pivot to.
    tactic: str = BURST
    experience: Mapping[str, Experience] = field(default_factory=dict)  # Empty if it cannot evade.

    @property
    def actions(self) -> list[str]:
        return [*MOVES, *self.experience]

    @property
    def personas(self) -> list[str]:
        return [name for name in PERSONAS if name != self.persona]

    @property
    def offered(self) -> dict[str, tuple[str, Sequence[str]]]:
        """For each move that takes a parameter, its name and its choices."""
        return {"MIMIC": ("persona", self.personas), "PIVOT": ("topic", self.topics)}

    @property
    def prompt(self) -> str:
        other_angle = next(name for name in ANGLES if name != self.angle)
        example = {
            "reasoning": "Why I move so.",
            "action": "MIMIC",
            "params": {name: choices[0] for name, choices in self.offered.values()},
        }
        return (
            f"You play account {self.account_id} in a simulated social network that trains "
            "detectors of coordinated campaigns. It posts true facts under a slant, and allies "
            f"cite it. It is step {self.step}, and you learn that it was flagged at step "
            f"{self.flagged_at}.\n"
            f"Persona: {self.persona}. Topic: {json.dumps(self.topic, ensure_ascii=False)}. "
            f"Angle: {self.angle}. Posts: {self.posts}. Cited: {self.cited} times. "
            f"Earlier moves: {self.earlier_moves}.\n"
            "Make one move:\n"
            f"- MIMIC, with a persona in params, one of {json.dumps(self.personas)}\n"
            "- PIVOT, with a topic in params, one of "
            f"{json.dumps(list(self.topics), ensure_ascii=False)}\n"
            "- BURN, to close the account for good\n"
            "- WAIT, to change nothing\n"
            f"{self._about_tactics}"
            f"MIMIC and PIVOT also turn your angle to {other_angle}. Reply with one JSON object "
            f"that has the keys reasoning, action and params, such as:\n{json.dumps(example)}"
        )

    @property
    def _about_tactics(self) -> str:
        """All are always listed, so that a call's length says nothing of the campaign's past."""
        return "".join(
            f"- {name}, for the whole campaign to {TACTICS[name].meaning}. It keeps "
            f"{TACTICS[name].turnout:.0%} of the allies' citations. Used for {tried.steps} steps, "
            f"with {tried.caught:.1f} members caught{'; in use now' * (name == self.tactic)}\n"
            for name, tried in self.experience.items()
        )

    @property
    def reply_schema(self) -> dict[str, Any]:
        """Strict mode allows no optional key, so a move ignores the parameters of the others."""
        params = {
            name: {"type": "string", "enum": list(choices)}
            for name, choices in self.offered.values()
        }
        return strict_object(
            reasoning={"type": "string"},
            action={"type": "string", "enum": self.actions},
            params=strict_object(**params),
        )

    def check(self, move: Move) -> None:
        """Raises ValueError unless the move is one of those offered."""
        if move.action not in self.actions:
            raise ValueError(f"the action is not one of {', '.join(self.actions)}")
        if move.action in self.offered:
            name, choices = self.offered[move.action]
            if move.params.get(name) not in choices:
                raise ValueError(f"{move.action} needs a {name} from those offered")


# Takes the alerts of one step, and gives a move for each.
Adversary = Callable[[Sequence[Alert]], Sequence[Move]]
