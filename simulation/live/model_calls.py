"""Calls a language model from code that is not asynchronous, several questions at a time."""

import asyncio
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import wait
from functools import cache, lru_cache
from typing import Any

from moot.lib.jobs.job import InterruptError
from players.agents import ModelSpec
from players.language_models.client import Client
from players.language_models.responses import Completion

_CALLS_AT_ONCE = 4
Question = tuple[list[dict[str, str]], dict[str, Any]]  # The messages, and the reply's schema.
# Asked each second of a call, and told of a silent or failing endpoint. False drops the calls.
IsWanted = Callable[[str], bool]


def client_for(spec: ModelSpec, key_variable: str) -> Client:
    """A client takes some 25 ms of CPU time to make, and then must connect, so it is reused.

    Each thread has its own, so that a client's warning is about that thread's calls.
    """
    return _client(threading.get_ident(), spec.model_dump_json(), key_variable)


@lru_cache(maxsize=32)
def _client(thread: int, spec_as_json: str, key_variable: str) -> Client:
    spec = ModelSpec.model_validate_json(spec_as_json)
    return Client(spec, key_variable, spec.adjustments)


def complete(
    client: Client, questions: Sequence[Question], is_wanted: IsWanted
) -> list[Completion]:
    calls = asyncio.run_coroutine_threadsafe(_complete(client, questions), _loop())
    try:
        while not wait([calls], timeout=1).done:
            if not is_wanted(client.warning):
                raise InterruptError
        return calls.result()
    finally:
        calls.cancel()


async def _complete(client: Client, questions: Sequence[Question]) -> list[Completion]:
    places = asyncio.Semaphore(_CALLS_AT_ONCE)

    async def call(question: Question) -> Completion:
        async with places:
            return await client.complete(*question)

    calls = [asyncio.create_task(call(question)) for question in questions]
    try:
        return await asyncio.gather(*calls)
    finally:
        for each in calls:
            each.cancel()


@cache
def _loop() -> asyncio.AbstractEventLoop:
    """A client's connections belong to one event loop, so the loop must outlast each call."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="model calls", daemon=True).start()
    return loop
