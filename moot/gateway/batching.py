"""Runs the sockets' synchronous work, and commits the moves that arrive together as one.

A thread and a transaction for each socket would queue for SQLite's one write lock and pay for a
disk flush each. A batcher has one thread and one connection, which no idle or slow agent holds up.
"""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import Any

from django.db import connection, connections

from moderation import play
from moderation.games.moves import Move
from moot.gateway.protocol import OutageError, as_protocol_error
from moot.gateway.sessions import Pending
from moot.lib import memo
from precedents.search.index import NotIndexedError, library_of, without_indexing

_Request = tuple[Callable[[], Pending], "asyncio.Future[Any]"]
_LARGEST_BATCH = 64
_GATHERING_SECONDS, _IDLE_SECONDS = 0.001, 1


class Batcher:
    def __init__(self) -> None:
        self._waiting: list[_Request] = []
        self._last_size = 0
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="gateway")
        self._indexer = ThreadPoolExecutor(2, thread_name_prefix="gateway-indexing")
        self._indexing: dict[int, asyncio.Future[None]] = {}  # By policy.
        self._draining: asyncio.Task[None] | None = None
        self._release: asyncio.TimerHandle | None = None

    async def run(self, work: Callable[[], Pending]) -> Any:
        """The work's reply, after its move is committed. Raises only `ProtocolError`."""
        try:
            return await self._in_turn(partial(_without_indexing, work))
        except NotIndexedError as error:
            await self._indexed(error.policy_id)
        return await self._in_turn(work)  # It catches up with any later edit itself.

    async def _indexed(self, policy_id: int) -> None:
        """Agents that need the same library wait for one thread."""
        if policy_id not in self._indexing or self._indexing[policy_id].done():
            self._indexing[policy_id] = asyncio.wrap_future(self._indexer.submit(_index, policy_id))
        await asyncio.shield(self._indexing[policy_id])

    async def _in_turn(self, work: Callable[[], Pending]) -> Any:
        future = asyncio.get_running_loop().create_future()
        self._waiting.append((work, future))
        if self._draining is None or self._draining.done():
            self._draining = asyncio.create_task(self._drain())
        return await future

    async def _drain(self) -> None:
        if self._release:
            self._release.cancel()
        while self._waiting:
            # Half of a batch's cost is the same at any size, and more agents are likely on the way.
            if len(self._waiting) < self._last_size:
                await asyncio.sleep(_GATHERING_SECONDS)
            requests = self._waiting[:_LARGEST_BATCH]
            self._last_size = len(requests)
            del self._waiting[:_LARGEST_BATCH]
            batch = self._thread.submit(_run, [work for work, _ in requests])
            _deliver([future for _, future in requests], await asyncio.wrap_future(batch))
        loop = asyncio.get_running_loop()
        # An idle batcher gives its connection back to the pool, where there is one.
        self._release = loop.call_later(_IDLE_SECONDS, self._thread.submit, connections.close_all)


def _without_indexing(work: Callable[[], Pending]) -> Pending:
    with without_indexing():
        return work()


def _index(policy_id: int) -> None:
    with suppress(Exception):  # The work is tried again, and then meets the error and answers it.
        library_of(policy_id)
    connections.close_all()


def _run(batch: list[Callable[[], Pending]]) -> list[Any]:
    # Every message arrived before the batch began, so one check for edits serves them all.
    pending: list[Any] = []
    with memo.scope():
        for work in batch:
            # In an outage, the rest would each wait for the database and get the same error.
            is_outage = pending and isinstance(pending[-1], OutageError)
            pending.append(pending[-1] if is_outage else _attempt(work))
        outcomes = _commit(pending)
        return [_attempt(each.reply) if isinstance(each, Pending) else each for each in outcomes]


def _attempt(work: Callable[[], Any]) -> Any:
    try:
        return work()
    except NotIndexedError as error:
        return error
    except Exception as error:
        if connection.errors_occurred:
            connection.close()  # It may be broken; the next query opens another.
        return as_protocol_error(error)


def _commit(outcomes: list[Any]) -> list[Any]:
    moves = [move for each in outcomes if (move := _move_in(each))]
    if not moves or not (failure := _attempt(lambda: play.commit(moves))):
        return outcomes
    if len(outcomes) == 1 or isinstance(failure, OutageError):
        return [failure if _move_in(each) else each for each in outcomes]
    return [_commit([each])[0] for each in outcomes]  # So that one bad move fails alone.


def _move_in(outcome: Any) -> Move | None:
    return outcome.move if isinstance(outcome, Pending) else None


def _deliver(futures: list["asyncio.Future[Any]"], results: list[Any]) -> None:
    for future, result in zip(futures, results, strict=True):
        if future.cancelled():
            continue
        if isinstance(result, Exception):
            future.set_exception(result)
        else:
            future.set_result(result)
