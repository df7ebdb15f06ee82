"""What TRL's GRPOTrainer asks of an environment.

It calls `reset` with a dataset's row, offers every other public method to the model as a tool, and
calls `get_reward` once the model has stopped. It reuses each instance, and never closes one.
"""

import weakref
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import Any, ClassVar

from moot.rollouts.connection import Connection, RefusedError

OVER = "The episode is over."


class Rollout(ABC):
    # The reset arguments that choose what is played, and the others that the gateway reads.
    _CHOOSING: ClassVar[tuple[str, ...]]
    _OTHERS: ClassVar[tuple[str, ...]]

    def __init__(self, base_url: str, token: str | None, defaults: Mapping[str, Any]) -> None:
        if unknown := sorted(defaults.keys() - {*self._CHOOSING, *self._OTHERS}):
            known = ", ".join(self._CHOOSING + self._OTHERS)
            raise TypeError(f"{unknown[0]} is not a reset argument here. Use any of: {known}.")
        self._base_url, self._token, self._defaults = base_url, token, defaults
        self._close: Callable[[], object] = lambda: None
        self._seen: dict[str, Any] = {}
        self._done = True
        self._failure: ConnectionError | None = None

    def reset(self, /, **row: Any) -> str:
        """Starts the row's episode, and returns the text that TRL adds to the row's prompt."""
        self._close()
        self._seen, self._done, self._failure = {}, True, None
        names = self._CHOOSING + self._OTHERS
        arguments = {**self._defaults, **{k: row[k] for k in names if row.get(k) is not None}}
        if not arguments.keys() & self._CHOOSING:
            raise ValueError(
                f"Give the dataset one of these columns: {', '.join(self._CHOOSING)}. "
                "The rollouts of a row are compared, so the row must say what they play."
            )
        self._connection = Connection(self._base_url, self._token)
        self._close = weakref.finalize(self, self._connection.close)  # It runs at exit, too.
        try:
            self._seen = self._connection.ask("reset", arguments)["observation"]
        except BaseException:
            self._close()
            raise
        self._done = False
        return self._opening()

    def get_reward(self) -> float | None:
        """The episode's score, from 0 to 1. None where a case has no key, which TRL passes over."""
        try:
            if self._failure:  # TRL hid it from the trainer, and it must not pass for a score of 0.
                raise self._failure
            if not self._done:
                self._finish()
            return self._seen.get("score") if self._done else 0.0
        finally:
            self._close()
            if not self._done:
                self._done, self._seen = True, {"score": 0.0}

    @abstractmethod
    def _opening(self) -> str: ...

    @abstractmethod
    def _update(self, before: dict[str, Any]) -> str:
        """What a step that leaves the episode open tells the model. It never holds a reward."""

    @abstractmethod
    def _finish(self) -> None:
        """Takes whatever steps follow from the model's having stopped early."""

    def _act(self, **action: Any) -> str:
        if self._failure:
            raise self._failure
        if self._done:
            return OVER
        before = self._seen
        try:
            self._step(action)
        except RefusedError as error:
            return f"Refused: {error}"
        return OVER if self._done else self._update(before)

    def _step(self, action: dict[str, Any]) -> None:
        try:
            result = self._connection.ask("step", action)
        except ConnectionError as error:
            self._failure = error
            self._close()
            raise
        self._seen, self._done = result["observation"], result["done"]
        if self._done:
            self._close()
