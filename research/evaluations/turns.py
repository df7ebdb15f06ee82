"""What every agent does, and what it gives back for one step."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from moderation.rules.messages import Action, Observation
from players.language_models.responses import CallError


@dataclass(frozen=True)
class Turn:
    action: Action | None  # None where a model's reply could not be read, or there was none.
    call: dict[str, Any] | None = None  # The fields of its `Call`.
    failure: CallError | None = None
    blocked: bool = False
    adjustments: frozenset[str] = frozenset()  # That the model's server has needed.
    request: dict[str, Any] | None = None  # The `url` and `body`, as they were sent.
    raw: str = ""  # The response's body.
    read_as: str = ""  # How the reply was read, as a sentence.
    model_score: float | None = None  # That the post needs action.
    categories: Sequence[str] = ()


class Agent:
    async def answer(self, seen: Observation) -> Turn:
        raise NotImplementedError

    def advice(self, turn: Turn) -> str:
        """What to change, after invalid replies such as this one."""
        return ""

    @property
    def warning(self) -> str:
        """Why it is slow to answer, if it is."""
        return ""

    async def close(self) -> None:
        pass
