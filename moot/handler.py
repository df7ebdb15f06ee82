"""Django's handler for HTTP, arranged so that requests spend less time trading the interpreter."""

import asyncio
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, nullcontext, suppress
from typing import Any

from asgiref.sync import ThreadSensitiveContext, sync_to_async
from django.conf import settings
from django.core.handlers.asgi import ASGIHandler
from django.db import connections
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from servestatic.middleware import ServeStaticMiddleware

from moot.middleware import PROBES

_AT_ONCE, _TURN_SECONDS, _LONGEST_WAIT_SECONDS = 2, 0.1, 10
_MOST_IDLE_THREADS = 16


class Handler(ASGIHandler):
    def __init__(self) -> None:
        # Django's own goes to a thread and back for each step of each middleware. This goes once.
        self.load_middleware(is_async=False)
        self._respond = ServeStaticMiddleware(sync_to_async(self.get_response))
        self._turns = asyncio.Semaphore(_AT_ONCE)
        self._idle: list[ThreadPoolExecutor] = []

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        is_light = scope["path"].startswith((settings.STATIC_URL, *PROBES))
        async with nullcontext() if is_light else self._turn(), self._thread():
            await self.handle(scope, receive, send)

    async def get_response_async(self, request: HttpRequest) -> HttpResponseBase:
        response: HttpResponseBase = await self._respond(request)
        response.setdefault("X-Content-Type-Options", "nosniff")  # Static files pass no middleware.
        return response

    @asynccontextmanager
    async def _turn(self) -> AsyncIterator[None]:
        """Requests start in order, a few at a time: in a rush, a thread for each would take every
        connection and starve the sockets. A slow one loses its turn, and carries on beside them."""
        turn = None
        # When all are slow, as in an outage, the queue would otherwise grow without end.
        with suppress(TimeoutError):
            async with asyncio.timeout(_LONGEST_WAIT_SECONDS):
                await self._turns.acquire()
            turn = asyncio.create_task(asyncio.sleep(_TURN_SECONDS))
            turn.add_done_callback(lambda _: self._turns.release())
        try:
            yield
        finally:
            if turn:
                turn.cancel()

    @asynccontextmanager
    async def _thread(self) -> AsyncIterator[None]:
        """A request has a thread to itself, which is then kept for another."""
        thread = self._idle.pop() if self._idle else ThreadPoolExecutor(1, "request")
        is_kept = False
        try:
            async with ThreadSensitiveContext(executor=thread):
                yield
            is_kept = len(self._idle) < _MOST_IDLE_THREADS
        finally:
            if is_kept:
                self._idle.append(thread)
            else:
                # If Daphne has cancelled the request, its view is still running, and nothing else
                # would give the connection back to the pool.
                thread.submit(connections.close_all)
                thread.shutdown(wait=False)
