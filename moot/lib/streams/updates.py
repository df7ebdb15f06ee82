"""Sockets that give a signed-in person numbered updates, with no gap and no repeat.

Updates are read from the database. The channel layer only says that there is a new one, so a lost
message, or a lost layer, delays a viewer until its next poll and does no more.
"""

import asyncio
import logging
import random
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from typing import Any
from urllib.parse import parse_qs, urlsplit

from channels.db import database_sync_to_async
from channels.layers import get_channel_layer
from django.conf import settings
from django.db import transaction
from django.http import parse_cookie

from moot.lib import outages
from moot.lib.streams.sockets import Socket

NOT_ALLOWED, TRY_AGAIN = 4403, 4503
_POLL_SECONDS = 3
_log = logging.getLogger(__name__)
_being_read: dict[tuple[str, int], asyncio.Task[str]] = {}


def announce(group: str, number: int) -> None:
    """Tell the viewers of an update, once it is committed. The caller does not wait for that."""

    async def send() -> None:
        try:
            async with asyncio.timeout(_POLL_SECONDS):
                await get_channel_layer().group_send(group, {"type": "new", "number": number})
        except Exception:
            _log.warning("The channel layer is unreachable. Viewers will be a little late.")

    transaction.on_commit(lambda: asyncio.run_coroutine_threadsafe(send(), _announcing_loop()))


@cache
def _announcing_loop() -> asyncio.AbstractEventLoop:
    """The Redis layer keeps a connection for each loop, and `async_to_sync` makes one a call."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="announcer", daemon=True).start()
    return loop


class Stream(Socket):
    """`?after=N` starts after update N. A subclass says what the updates are."""

    _tasks: Sequence[asyncio.Task[None]] = ()

    def __init__(self, *, user_of: Callable[[str | None], Any]) -> None:
        """`user_of` gives the user who is signed in with a session's key, or None."""
        self._user_of = user_of

    def group(self) -> str:
        raise NotImplementedError

    def latest(self, user: Any) -> int | None:
        """The newest update's number, or None if this user may not watch."""
        raise NotImplementedError

    def frame(self, number: int) -> str:
        """The same for every viewer in the group."""
        raise NotImplementedError

    async def leave(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    async def connect(self) -> None:
        after = parse_qs(self.scope["query_string"].decode("latin-1")).get("after", ["0"])[0]
        if not (self._is_same_origin() and after.isdecimal() and len(after) < 10):
            await self.close()
            return
        await self.accept()
        self._latest, self._poll_at, self._has_update = 0, 0.0, asyncio.Event()
        self._tasks = [asyncio.create_task(job) for job in (self._listen(), self._send(int(after)))]

    def _is_same_origin(self) -> bool:
        """A browser sends its cookies to a socket that any page opens, on any port."""
        origin = self.headers.get("origin", "").lower()
        with suppress(ValueError):
            own = urlsplit(origin).netloc == self.headers.get("host", "?").lower()
            return own or (bool(origin) and origin == settings.MOOT_URL)
        return False

    async def _listen(self) -> None:
        layer = get_channel_layer()
        while True:
            with suppress(Exception):  # If the layer fails, polling carries on without it.
                channel = await layer.new_channel()
                await layer.group_add(self.group(), channel)
                try:
                    self._poll_at = 0  # Something may have been announced before this listened.
                    while True:
                        self._has_update.set()
                        self._latest = max((await layer.receive(channel))["number"], self._latest)
                finally:
                    with suppress(Exception):
                        await layer.group_discard(self.group(), channel)
            await asyncio.sleep(_POLL_SECONDS)

    async def _send(self, sent: int) -> None:
        try:
            while True:
                self._has_update.clear()
                if time.monotonic() >= self._poll_at:
                    # Jitter, or viewers who joined together would all poll at the same moment.
                    self._poll_at = time.monotonic() + _POLL_SECONDS * random.uniform(0.7, 1)
                    if (latest := await database_sync_to_async(self._poll)()) is None:
                        await self.close(NOT_ALLOWED)
                        return
                    self._latest = max(self._latest, latest)
                if sent < self._latest:
                    sent += 1
                    await self.send(await self._shared_frame(sent))
                else:
                    with suppress(TimeoutError):
                        async with asyncio.timeout(self._poll_at - time.monotonic()):
                            await self._has_update.wait()
        except Exception as error:
            if not outages.cause_of(error):
                _log.exception("A stream failed")
            await self.close(TRY_AGAIN)

    async def _shared_frame(self, number: int) -> str:
        """One read serves all who are waiting for it, since sockets share one database thread."""
        key = (self.group(), number)
        if key not in _being_read:
            _being_read[key] = asyncio.create_task(database_sync_to_async(self.frame)(number))
            _being_read[key].add_done_callback(lambda _: _being_read.pop(key))
        return await asyncio.shield(_being_read[key])  # One viewer's leaving must not cancel it.

    def _poll(self) -> int | None:
        """The user is read afresh each time, so signing out or losing a role ends the stream."""
        key = parse_cookie(self.headers.get("cookie", "")).get(settings.SESSION_COOKIE_NAME)
        user = self._user_of(key)
        return self.latest(user) if user else None
