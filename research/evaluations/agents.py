"""The agents that an evaluation can run. Each is handed observations and nothing else."""

from dataclasses import asdict, dataclass, replace
from typing import Any

from asgiref.sync import sync_to_async

from moderation.games.parts import prompt
from moderation.images import storage as images
from moderation.models import CaseSet, Run
from moderation.rules.messages import Action, Observation
from players.agents import BaselineSpec, ModelSpec, model_of
from players.language_models.client import Client
from players.language_models.endpoints import key_variable_for
from players.language_models.replies import BlockedError, UnreadableError
from players.language_models.responses import CallError


@dataclass(frozen=True)
class Turn:
    action: Action | None  # None where a model's reply could not be read, or there was none.
    call: dict[str, Any] | None = None  # The fields of its `Call`.
    failure: CallError | None = None
    blocked: bool = False
    adjustments: frozenset[str] = frozenset()  # That the model's server has needed.


class Agent:
    async def answer(self, seen: Observation) -> Turn:
        raise NotImplementedError

    @property
    def warning(self) -> str:
        """Why it is slow to answer, if it is."""
        return ""

    async def close(self) -> None:
        pass


class _Baseline(Agent):
    def __init__(self, spec: BaselineSpec, case_set: CaseSet) -> None:
        self._spec, self._case_set = spec, case_set

    async def answer(self, seen: Observation) -> Turn:
        return Turn(self._case_set.game.baselines.act(self._case_set, self._spec, seen))


class _LanguageModel(Agent):
    def __init__(self, spec: ModelSpec, case_set: CaseSet, key_variable: str) -> None:
        self._spec, self._prompt = spec, case_set.game.prompt
        self._client = Client(spec, key_variable_for(spec.base_url, chosen=key_variable))

    async def answer(self, seen: Observation) -> Turn:
        instructions, may_search = self._spec.prompt, bool(self._spec.precedents)
        reference = seen.image if self._spec.images else None
        sent = messages = prompt.messages(instructions, seen, image_url=reference)
        if reference:  # The bytes are sent, and the reference is stored.
            image_url = await sync_to_async(images.data_url)(reference)
            sent = prompt.messages(instructions, seen, image_url=image_url)
        schema = self._prompt.schema(seen, may_search=may_search)
        try:
            completion = await self._client.complete(sent, schema)
        except CallError as error:
            call = {"messages": self._client.as_sent(messages), "error": str(error)}
            return Turn(None, call, error)
        call = {**asdict(completion), "messages": self._client.as_sent(messages)}
        call["reply"] = call.pop("text")
        del call["tokens"]
        turn = Turn(None, call, adjustments=frozenset(self._client.adjustments))
        try:
            return replace(turn, action=self._prompt.read(completion, seen, may_search=may_search))
        except BlockedError:
            return replace(turn, blocked=True)
        except UnreadableError as error:
            return replace(turn, call={**call, "invalid": str(error)})

    @property
    def warning(self) -> str:
        return self._client.warning

    async def close(self) -> None:
        await self._client.close()


def build(run: Run, key_variable: str) -> Agent:
    if model := model_of(run.player):
        return _LanguageModel(model, run.case_set, key_variable)
    return _Baseline(BaselineSpec.of(run.player), run.case_set)
