"""What the transports ask of an environment."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel

from moderation.games.moves import Move
from moot.gateway.callers import Caller


@dataclass(frozen=True)
class Pending:
    """A reply that may be built only once `move`, if there is one, has been committed."""

    reply: Callable[[], Any]
    move: Move | None = None


class Session(ABC):
    """One caller's play. Its methods are synchronous, and never called two at a time."""

    @abstractmethod
    def reset(self, arguments: dict[str, Any]) -> Pending: ...

    @abstractmethod
    def step(self, action: Any, request_id: str = "") -> Pending: ...

    @abstractmethod
    def result_of(self, request_id: str) -> dict[str, Any] | None:
        """The reply that this request got, if it has already taken a step."""

    @abstractmethod
    def state(self) -> BaseModel: ...

    @abstractmethod
    def resume(self, episode_id: str) -> None:
        """Take up an episode of this caller's, for a request over HTTP."""

    @abstractmethod
    def close(self) -> None:
        """End what is still open, since the socket has closed."""


@dataclass(frozen=True)
class Environment:
    name: str
    description: str
    reset: type[BaseModel]
    action: type[BaseModel]
    observation: type[BaseModel]
    state: type[BaseModel]
    open: Callable[[Caller], Session]
