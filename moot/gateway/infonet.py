"""Sessions on InfoNet. Each step of the protocol is one review."""

from contextlib import suppress
from typing import Any
from uuid import UUID

from pydantic import AliasChoices, BaseModel, ConfigDict, Field

from moot.gateway import protocol
from moot.gateway.callers import Caller
from moot.gateway.sessions import Environment, Pending, Session
from simulation.engine.messages import InfoNetAction, InfoNetObservation, InfoNetState
from simulation.engine.parameters import LARGEST_SEED
from simulation.live import play
from simulation.live.slices import Slice
from simulation.models import Review, Simulation


class InfoNetReset(BaseModel):
    """Flat or under `options`. Others are ignored, since trainers pass whole dataset rows."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    task_id: str = Field(
        default="classic",
        max_length=200,
        validation_alias=AliasChoices("task_id", "task"),
        description="classic, crowd or city.",
    )
    seed: int | None = Field(default=None, ge=0, description="Secret and random by default.")
    episode_index: int | None = Field(default=None, description="Added to the seed.")
    parameters: dict[str, Any] = Field(default={}, description="Changes to the preset.")
    evasive: bool = Field(default=False, description="Whether the campaign changes tactic.")
    episode_id: str | None = Field(default=None, max_length=255, description="Echoed in the state.")


class InfoNetSession(Session):
    def __init__(self, caller: Caller) -> None:
        self._caller = caller
        self._simulation: Simulation | None = None
        self._alias: str | None = None

    def reset(self, arguments: dict[str, Any]) -> Pending:
        wanted = protocol.validate_reset(InfoNetReset, arguments)
        self._caller.check_still_allowed()
        given = [number for number in (wanted.seed, wanted.episode_index) if number is not None]
        simulation = play.start(
            player=self._caller.player,
            owner=self._caller.token.user if self._caller.token else None,
            preset=wanted.task_id.lower(),
            changes=wanted.parameters,
            seed=sum(given) % (LARGEST_SEED + 1) if given else None,
            evades=wanted.evasive,
            driver=Simulation.Driver.AGENT,
        )
        self.close()
        made = Slice(simulation)
        made.run()
        made.store()
        self._alias = wanted.episode_id
        return self._reply(made, 0.0)

    def step(self, action: Any, request_id: str = "") -> Pending:
        self._caller.check_still_allowed()
        simulation = protocol.require_open(self._simulation)
        answer = protocol.validate(InfoNetAction, action)
        made = play.review(simulation=simulation, action=answer, request_id=request_id)
        if made is None:
            self.resume(str(simulation.pk))
            protocol.require_open(self._simulation)  # Its owner may have abandoned it.
            raise protocol.out_of_turn("Another request took this step first. Ask for the state.")
        return self._reply(made, made.turns[0].reward)

    def result_of(self, request_id: str) -> dict[str, Any] | None:
        named = Review.objects.filter(simulation=self._simulation, request_id=request_id)
        return _result(review.outcome, review.reward) if (review := named.first()) else None

    def state(self) -> BaseModel:
        if (simulation := self._simulation) is None:
            return InfoNetState()
        return InfoNetState(
            episode_id=self._alias or str(simulation.pk),
            step_count=simulation.reviews.count(),
            done=not simulation.is_open,
            task=simulation.preset,
            step=simulation.step,
        )

    def resume(self, episode_id: str) -> None:
        own = Simulation.objects.with_players().filter(player=self._caller.player)
        try:
            self._simulation = own.get(pk=UUID(episode_id))
        except (ValueError, Simulation.DoesNotExist):
            raise protocol.no_such_episode() from None

    def close(self) -> None:
        if self._simulation and self._simulation.is_open:
            with suppress(Simulation.DoesNotExist):  # It was pruned while the socket idled.
                play.halt(simulation=self._simulation, status=Simulation.Status.ABANDONED)

    def _reply(self, made: Slice, reward: float) -> Pending:
        self._simulation, observation = made.simulation, made.observe()
        return Pending(lambda: _result(observation, reward))


def _result(observation: InfoNetObservation, reward: float) -> dict[str, Any]:
    return {"observation": observation, "reward": reward, "done": observation.score is not None}


ENVIRONMENT = Environment(
    name="infonet",
    description="Watch a social network, and flag the accounts that run a coordinated campaign.",
    reset=InfoNetReset,
    action=InfoNetAction,
    observation=InfoNetObservation,
    state=InfoNetState,
    open=InfoNetSession,
)
