"""A language model as the detector, or as the adversary."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from asgiref.sync import async_to_sync, sync_to_async
from django.conf import settings

from players.language_models import Client, Completion
from players.language_models.endpoints import key_variable_for
from players.language_models.replies import UnreadableError, answer_in, confidence_in, text_in
from simulation.engine import Alert, Answer, Detector, Flag, Move, Observation, as_text
from simulation.engine.describing import INSTRUCTIONS, quoted_posts

_CALLS_AT_ONCE = 4


class UnwantedError(Exception):
    """The calls were dropped, because the worker is stopping or has lost its claim."""


@dataclass(frozen=True)
class LanguageModel:
    identity: dict[str, Any]
    key_variable: str
    is_wanted: Callable[[], bool] = lambda: True  # Asked each second of a call.

    def ask(self, conversations: Sequence[list[dict[str, str]]]) -> list[Completion]:
        return async_to_sync(self._ask)(conversations)

    def moves(self, alerts: Sequence[Alert]) -> list[Move]:
        replies = self.ask([[{"role": "user", "content": alert.prompt}] for alert in alerts])
        return [_read_move(*pair) for pair in zip(replies, alerts, strict=True)]

    async def _ask(self, conversations: Sequence[list[dict[str, str]]]) -> list[Completion]:
        address = {name: self.identity[name] for name in ("base_url", "model", "sampling")}
        client = Client(key_variable=self.key_variable, **address)
        places = asyncio.Semaphore(_CALLS_AT_ONCE)

        async def call(messages: list[dict[str, str]]) -> Completion:
            async with places:
                return await client.complete(messages)

        calls = [asyncio.create_task(call(messages)) for messages in conversations]
        everything = asyncio.gather(*calls)
        try:
            while not (await asyncio.wait([everything], timeout=1))[0]:
                if not await sync_to_async(self.is_wanted)():
                    raise UnwantedError
            return everything.result()
        finally:
            for each in calls:
                each.cancel()
            await asyncio.gather(*calls, everything, return_exceptions=True)
            await client.close()


class StoredModel(LanguageModel):
    """That of a stored simulation, whose endpoint may have changed since it was started."""

    def ask(self, conversations: Sequence[list[dict[str, str]]]) -> list[Completion]:
        key = key_variable_for(self.identity["base_url"], chosen=self.key_variable)
        return LanguageModel(self.identity, key, self.is_wanted).ask(conversations)


class ModelDetector(Detector):
    def __init__(self, model: LanguageModel) -> None:
        super().__init__()
        self._model, self.name = model, model.identity["model"]

    def decide(self, seen: Observation) -> Answer:
        system = {"role": "system", "content": self._model.identity["prompt"]}
        (completion,) = self._model.ask([[system, {"role": "user", "content": as_text(seen)}]])
        try:
            return replace(_read_answer(completion, seen), reply=completion.text)
        except UnreadableError as error:
            return Answer(unparsed=str(error), reply=completion.text)


def detector_identity(model: dict[str, Any]) -> dict[str, Any]:
    return {**model, "prompt": INSTRUCTIONS}


def _read_answer(completion: Completion, seen: Observation) -> Answer:
    shown = [post["text"] for post in quoted_posts(seen)]
    answer = answer_in(completion, field="flags", shown=shown)
    listed = answer["flags"] if answer["flags"] is not None else []
    if not isinstance(listed, list):
        raise UnreadableError("flags is not a list")
    flags = []
    for entry in listed[: seen.max_flags]:
        entry = entry if isinstance(entry, dict) else {"account_id": entry}
        account = str(entry.get("account_id")).removesuffix(".0")
        if not (account.isdecimal() and len(account) < 10 and int(account) < seen.accounts):
            raise UnreadableError("a flag names no account")
        flags.append(Flag(account_id=int(account), confidence=confidence_in(entry)))
    return Answer(flags, text_in(answer, "reasoning", settings.MOOT_MAX_REASON_CHARS))


def _read_move(completion: Completion, alert: Alert) -> Move:
    try:
        answer = answer_in(completion, field="action")
        action = text_in(answer, "action", 20).upper()
        given = answer["params"] if isinstance(answer.get("params"), dict) else answer
        params = {}
        if action in alert.offered:
            name, choices = alert.offered[action]
            chosen = text_in(given, name, 300).casefold()
            params[name] = next((each for each in choices if each.casefold() == chosen), "")
        reasoning = text_in(answer, "reasoning", settings.MOOT_MAX_REASON_CHARS)
        move = Move(action, params, reasoning, reply=completion.text)
        alert.check(move)
    except (UnreadableError, ValueError) as error:
        return Move("WAIT", unparsed=str(error), reply=completion.text)
    return move
