"""The agents that call a model."""

from dataclasses import replace
from typing import Any

from asgiref.sync import sync_to_async
from django.conf import settings

from moderation.games.parts import prompt
from moderation.images import storage as images
from moderation.models import CaseSet
from moderation.rules.messages import Observation
from players.agents import ModelSpec
from players.language_models import logprobs
from players.language_models.adapters import misfits
from players.language_models.adapters.base import Post, Send
from players.language_models.adapters.registry import CHAT
from players.language_models.client import CHAT_PATH, Client, Exchange, chat_exchange
from players.language_models.endpoints import key_variable_for
from players.language_models.replies import CUT_OFF, BlockedError, UnreadableError
from players.language_models.responses import CallError, Completion
from research.evaluations.agent_settings import adapter_for
from research.evaluations.turns import Agent, Turn
from research.models import Call

_TOO_LONG = "the post is too long for this model"


class AdaptedModel(Agent):
    """Asks through its adapter, which gives a verdict and nothing that is one task's own."""

    def __init__(self, spec: ModelSpec, case_set: CaseSet, key_variable: str) -> None:
        self._spec, self._game = spec, case_set.game
        self._taxonomy = case_set.game.taxonomy(case_set)
        self._adapter = adapter_for(spec, case_set)
        self._client = Client(spec, key_variable_for(spec.base_url, chosen=key_variable))
        self._has_answered = False

    async def answer(self, seen: Observation) -> Turn:
        reference = seen.image if self._spec.images else None
        image_url = reference and await sync_to_async(images.data_url)(reference)
        exchanges: list[Exchange] = []

        async def send(exchange: Exchange) -> Completion:
            try:
                completion = await self._client.call(exchange)
            except CallError:
                exchanges[:] = exchanges or [exchange]
                raise
            exchanges[:], self._has_answered = [exchange], True
            return completion

        try:
            outcome: Completion | CallError = await self._ask(send, seen, image_url)
        except CallError as error:
            outcome = error
        [exchange] = exchanges
        turn = Turn(
            None,
            # The image's bytes are sent, and its reference is stored.
            {"messages": self._client.as_sent(self._messages(seen, reference))},
            adjustments=frozenset(self._client.adjustments),
            request={"url": exchange.url, "body": exchange.body},
            raw=logprobs.left_out(exchange.raw),
        )
        if isinstance(outcome, Completion):
            return self._answered(turn, outcome, seen)
        # Trying such a post again cannot help, and a run with a failed call never finishes.
        if exchange.path != CHAT_PATH and misfits.is_too_long(outcome):
            return _invalid(_with(turn, reply=outcome.provider_message.strip()[:500]), _TOO_LONG)
        if not self._has_answered:
            outcome = misfits.explained(self._spec.adapter, outcome, exchange)
        return _failed(turn, outcome)

    def advice(self, turn: Turn) -> str:
        call = turn.call or {}
        if call.get("invalid") == _TOO_LONG:
            return "Use a model that takes longer posts, or have its server cut them."
        if call.get("invalid") == CUT_OFF and self._spec.adapter == CHAT:
            return "Raise the most tokens in a reply (--max-tokens)."
        if self._spec.template and self._adapter.map.join:
            return (
                "Have the prompt ask for a JSON list of labels, or for labels with commas between "
                "and “none” where none applies. Map any other word to a label (--map REPLY=LABEL)."
            )
        if self._spec.template:
            return (
                "Have the prompt ask for one word or one JSON object, and map each reply that it "
                "asks for to a label (--map REPLY=LABEL). For JSON, name the field (--field)."
            )
        return misfits.advice(self._spec.adapter, call.get("reply", "")) or (
            "The model does not answer in the form that Moot asks for. Try a larger model, or "
            "give a prompt of your own (--prompt) and map its replies (--map REPLY=LABEL)."
        )

    @property
    def warning(self) -> str:
        return self._client.warning

    async def close(self) -> None:
        await self._client.close()

    def _answered(self, turn: Turn, completion: Completion, seen: Observation) -> Turn:
        kept = {name: value for name, value in vars(completion).items() if hasattr(Call, name)}
        turn = _with(turn, **kept, reply=completion.text)
        try:
            if completion.blocked:
                raise BlockedError(completion.blocked)
            return self._read(turn, completion, seen)
        except BlockedError:
            return replace(turn, blocked=True, read_as="The provider's filter refused the post.")
        except UnreadableError as error:
            return _invalid(turn, str(error))
        except CallError as error:
            return _failed(turn, error)

    def _messages(self, seen: Observation, image_url: str | None) -> list[dict[str, Any]]:
        return self._adapter.messages(self._post(seen, image_url))

    async def _ask(self, send: Send, seen: Observation, image_url: str | None) -> Completion:
        return await self._adapter.ask(send, self._post(seen, image_url))

    def _read(self, turn: Turn, completion: Completion, seen: Observation) -> Turn:
        reading = self._adapter.read(completion, self._post(seen, None))
        action = self._game.answer(
            **self._game.prompt.fields_for(reading.verdict, seen, reading.categories),
            reason=reading.reason.strip()[: settings.MOOT_MAX_REASON_CHARS],
            confidence=reading.confidence,
        )
        given, read_as = self._game.verdict_in(action), reading.read_as
        if given != reading.verdict:
            read_as += f" In this case, {given} has that effect."
        return replace(
            _with(turn, confidence_kind=reading.confidence_kind * (action.confidence is not None)),
            action=action,
            read_as=read_as,
            model_score=reading.score,
            categories=list(reading.categories),
        )

    def _post(self, seen: Observation, image_url: str | None) -> Post:
        asking = self._game.prompt
        context = (f"{name}: {value}" for name, value in asking.context(seen).items() if value)
        verdicts = asking.choices(seen)[self._game.verdict_field]
        text, thread = asking.text(seen), [(each.author, each.text) for each in seen.thread]
        return Post(text, "\n".join(context), seen.policy_summary, verdicts, image_url, thread)


class PromptedModel(AdaptedModel):
    """A chat model that is asked in the task's own words, and may search and cite clauses."""

    def _messages(self, seen: Observation, image_url: str | None) -> list[dict[str, Any]]:
        return prompt.messages(self._spec.prompt, seen, image_url=image_url)

    async def _ask(self, send: Send, seen: Observation, image_url: str | None) -> Completion:
        schema = self._game.prompt.schema(seen, may_search=bool(self._spec.precedents))
        messages = self._messages(seen, image_url)
        return await send(chat_exchange(self._spec, messages, schema, **logprobs.REQUEST))

    def _read(self, turn: Turn, completion: Completion, seen: Observation) -> Turn:
        asking, field = self._game.prompt, self._game.verdict_field
        action = asking.read(completion, seen, may_search=bool(self._spec.precedents))
        given, verdicts = self._game.verdict_in(action), asking.choices(seen)[field]
        if query := getattr(action, "query", None):
            return replace(turn, action=action, read_as=f"It searches for “{query}”.")
        verdict = replace(self._taxonomy, labels=tuple(verdicts)).read(given)
        if not (verdict and self._game.is_complete(action)):
            return replace(turn, action=action, read_as=f"“{given}” is not valid in this case.")
        words, score, chance = {each: each for each in verdicts}, None, None
        if not self._adapter.map.join:  # No one token of a list holds its chance.
            _, score, chance = self._adapter.weigh(completion, verdict, words, field=field)
        kind = "stated" * (action.confidence is not None) if chance is None else "logprobs"
        return replace(
            _with(turn, confidence_kind=kind),
            action=action if chance is None else action.model_copy(update={"confidence": chance}),
            read_as=f"The reply is read as {verdict}.",
            model_score=score,
        )


def _with(turn: Turn, **fields: Any) -> Turn:
    return replace(turn, call={**(turn.call or {}), **fields})


def _invalid(turn: Turn, cause: str) -> Turn:
    read_as = f"The reply is invalid: {cause.rstrip('.')}."
    return replace(_with(turn, invalid=cause[:200]), read_as=read_as)


def _failed(turn: Turn, error: CallError) -> Turn:
    return replace(_with(turn, error=str(error)), failure=error)
