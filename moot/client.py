"""Typed OpenEnv clients, and environments for TRL. They need the `client` extra, and no Django."""

from typing import Any, ClassVar

from pydantic import BaseModel, ValidationError

from moderation.rules.messages import (
    LabelAction,
    LabelObservation,
    ReviewAction,
    ReviewObservation,
    State,
    TriageAction,
    TriageObservation,
    TriageState,
)
from simulation.engine.messages import Flag, InfoNetAction, InfoNetObservation, InfoNetState

try:
    from openenv.core.client_types import StepResult
    from openenv.core.env_client import EnvClient

    from moot.rollouts.environments import environment_factory
except ModuleNotFoundError as error:
    raise ImportError("Install Moot with its client extra: pip install '.[client]'") from error

__all__ = [
    "Flag",
    "InfoNetAction",
    "InfoNetClient",
    "LabelAction",
    "LabelClient",
    "ReviewAction",
    "ReviewClient",
    "TriageAction",
    "TriageClient",
    "environment_factory",
]


class _Typed:
    _observation: ClassVar[type[BaseModel]]
    _state: ClassVar[type[BaseModel]]

    def _step_payload(self, action: BaseModel) -> dict[str, Any]:
        return action.model_dump(mode="json", exclude_none=True)

    def _parse_result(self, payload: dict[str, Any]) -> Any:
        try:
            observation = self._observation.model_validate(payload["observation"])
        except ValidationError as error:
            raise RuntimeError(
                f"This looks like another environment. {type(self).__doc__}"
            ) from error
        return StepResult(observation=observation, reward=payload["reward"], done=payload["done"])

    def _parse_state(self, payload: dict[str, Any]) -> Any:
        return self._state.model_validate(payload)


class ReviewClient(_Typed, EnvClient[ReviewAction, ReviewObservation, State]):  # type: ignore[misc]
    """Needs a base URL that ends in /envs/review."""

    _observation, _state = ReviewObservation, State


class TriageClient(_Typed, EnvClient[TriageAction, TriageObservation, TriageState]):  # type: ignore[misc]
    """Needs a base URL that ends in /envs/triage."""

    _observation, _state = TriageObservation, TriageState


class LabelClient(_Typed, EnvClient[LabelAction, LabelObservation, State]):  # type: ignore[misc]
    """Needs a base URL that ends in /envs/label."""

    _observation, _state = LabelObservation, State


class InfoNetClient(_Typed, EnvClient[InfoNetAction, InfoNetObservation, InfoNetState]):  # type: ignore[misc]
    """Needs a base URL that ends in /envs/infonet."""

    _observation, _state = InfoNetObservation, InfoNetState
