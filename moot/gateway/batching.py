"""Runs the sockets' synchronous work, and commits the moves that arrive together as one.

A thread and a transaction for each socket would queue for SQLite's one write lock and pay for a
disk flush each. A batcher has one thread and one connection, which no idle or slow agent holds up.
"""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from django.db import connection, connections

from moderation import play
from moderation.games.moves import Move
from moot.gateway.protocol import OutageError, as_protocol_error
from moot.gateway.sessions import Pending
from moot.lib import memo

_Request = tuple[Callable[[], Pending], "asyncio.Future[Any]"]
_LARGEST_BATCH = 64
_IDLE_SECONDS = 1


class Batcher:
    def __init__(self) -> None:
        self._waiting: list[_Request] = []
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="gateway")
        self._draining: asyncio.Task[None] | None = None
        self._release: asyncio.TimerHandle | None = None

    async def run(self, work: Callable[[], Pending]) -> Any:
        """The work's reply, after its move is committed. Raises only `ProtocolError`."""
        future = asyncio.get_running_loop().create_future()
        self._waiting.append((work, future))
        if self._draining is None or self._draining.done():
            self._draining = asyncio.create_task(self._drain())
        return await future

    async def _drain(self) -> None:
        if self._release:
            self._release.cancel()
        while self._waiting:
            requests = self._waiting[:_LARGEST_BATCH]
            del self._waiting[:_LARGEST_BATCH]
            batch = self._thread.submit(_run, [work for work, _ in requests])
            _deliver([future for _, future in requests], await asyncio.wrap_future(batch))
        loop = asyncio.get_running_loop()
        # An idle batcher gives its connection back to the pool, where there is one.
        self._release = loop.call_later(_IDLE_SECONDS, self._thread.submit, connections.close_all)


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
