"""Django's handler for HTTP, arranged so that requests spend less time trading the interpreter."""

import asyncio
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, asynccontextmanager, nullcontext, suppress
from typing import IO, Any, cast

from asgiref.sync import ThreadSensitiveContext, sync_to_async
from django.conf import settings
from django.core.exceptions import RequestAborted
from django.core.handlers.asgi import ASGIHandler, get_script_prefix
from django.core.signals import request_started
from django.db import connections
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.urls import set_script_prefix
from servestatic.middleware import ServeStaticMiddleware

from moot.server.middleware import PROBES

_AT_ONCE, _TURN_SECONDS, _LONGEST_WAIT_SECONDS = 2, 0.1, 10
_MOST_IDLE_THREADS = 16


class Handler(ASGIHandler):
    def __init__(self) -> None:
        # Django's own goes to a thread and back for each step of each middleware, and for the
        # signals before and after. This goes once.
        self.load_middleware(is_async=False)
        self._static_files = ServeStaticMiddleware(sync_to_async(self.get_response))
        self._turns = asyncio.Semaphore(_AT_ONCE)
        self._idle: list[ThreadPoolExecutor] = []

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        if scope["path"].startswith(settings.STATIC_URL):
            async with self._thread():
                await self.handle(scope, receive, send)
            return
        with suppress(RequestAborted), await self.read_body(receive) as body:
            async with nullcontext() if scope["path"] in PROBES else self._turn(), self._thread():
                response = await sync_to_async(self._answer)(scope, body)
                if response.streaming:
                    await self._stream(response, receive, send)
                else:
                    await self.send_response(response, send)

    async def get_response_async(self, request: HttpRequest) -> HttpResponseBase:
        response: HttpResponseBase = await self._static_files(request)
        response.setdefault("X-Content-Type-Options", "nosniff")  # They pass no middleware.
        return response

    def _answer(self, scope: Any, body: IO[bytes]) -> HttpResponseBase:
        set_script_prefix(get_script_prefix(scope))
        request_started.send(sender=type(self), scope=scope)
        request, refusal = self.create_request(scope, body)
        response: Any = self.get_response(request) if request else refusal
        if not response.streaming:
            response.close()  # Which also gives back the database connection.
        return cast(HttpResponseBase, response)

    async def _stream(self, response: HttpResponseBase, receive: Any, send: Any) -> None:
        """Until it is all sent, or its reader goes."""
        sending = asyncio.create_task(self.send_response(response, send))
        leaving = asyncio.create_task(receive())
        leaving.add_done_callback(lambda _: sending.cancel())
        try:
            await asyncio.wait([sending])
            if not sending.cancelled():
                sending.result()
        finally:
            leaving.cancel()
            await sync_to_async(response.close)()

    @asynccontextmanager
    async def _turn(self) -> AsyncIterator[None]:
        """Requests start in order, a few at a time: in a rush, a thread for each would take every
        connection and starve the sockets. A slow one loses its turn, and carries on beside them."""
        with ExitStack() as turn:
            # When all are slow, as in an outage, the queue would otherwise grow without end.
            with suppress(TimeoutError):
                async with asyncio.timeout(_LONGEST_WAIT_SECONDS):
                    await self._turns.acquire()
                turn.callback(self._turns.release)
                timer = asyncio.get_running_loop().call_later(_TURN_SECONDS, turn.close)
                turn.callback(timer.cancel)
            yield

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
