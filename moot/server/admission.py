"""Which requests start, and when. Past its capacity, the server refuses them before any work."""

import asyncio
import logging
import math
from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager

_AT_ONCE, _SLOT_SECONDS = 2, 0.1
_MOST_RUNNING = 64
# A burst may queue for a while. Once one has not drained, a long wait would only make all late.
_WAIT_SECONDS, _WAIT_SECONDS_IN_A_CROWD, _CROWD_LASTS_SECONDS = 5, 1, 10
_log = logging.getLogger(__name__)


class BusyError(Exception):
    pass


class Admission:
    def __init__(self) -> None:
        self._slots = asyncio.Semaphore(_AT_ONCE)
        self._running = asyncio.Semaphore(_MOST_RUNNING)
        self._crowded_until = -math.inf

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        """Requests start in order, a few at a time: in a rush, a thread for each would take every
        connection and starve the sockets. A slow one gives up its slot, and goes on running."""
        loop = asyncio.get_running_loop()
        is_crowded = loop.time() < self._crowded_until
        with ExitStack() as running, ExitStack() as slot:
            try:
                async with asyncio.timeout(
                    _WAIT_SECONDS_IN_A_CROWD if is_crowded else _WAIT_SECONDS
                ):
                    await self._running.acquire()
                    running.callback(self._running.release)
                    await self._slots.acquire()
                    slot.callback(self._slots.release)
            except TimeoutError:
                if loop.time() >= self._crowded_until:
                    _log.warning("The server is past its capacity, and is refusing some requests.")
                self._crowded_until = loop.time() + _CROWD_LASTS_SECONDS
                raise BusyError from None
            slot.callback(loop.call_later(_SLOT_SECONDS, slot.close).cancel)
            yield
