"""Serves HTTP by running Django's WSGI application in a thread.

Django's ASGI application goes to a thread and back for each step of each middleware, and for the
signals before and after, and each trip waits for the GIL. This goes once for a request. asgiref's
WsgiToAsgi would too, but it never closes the response, which gives back the database connection.
"""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, nullcontext
from functools import partial
from tempfile import SpooledTemporaryFile
from typing import Any

from django.conf import settings
from django.core.handlers.wsgi import WSGIRequest
from django.db import connections

from moot.server import error_pages, wsgi
from moot.server.admission import Admission, BusyError
from moot.server.middleware import PROBES

STORED_BODY = "moot.body"  # In the scope: a file that the server has already put the body in.
_MOST_IDLE_THREADS = 16
_InThread = Callable[..., Awaitable[Any]]


class Handler:
    def __init__(self, application: Callable[..., Any]) -> None:
        self._application = application
        self._admission = Admission()
        self._idle: list[ThreadPoolExecutor] = []

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        stored = scope.pop(STORED_BODY, None)
        with stored or SpooledTemporaryFile(settings.FILE_UPLOAD_MAX_MEMORY_SIZE) as body:
            message = {"more_body": True}
            while message.get("more_body"):
                if (message := await receive())["type"] == "http.disconnect":
                    return
                body.write(message.get("body", b""))
            environ = wsgi.environ_of(scope, body)
            try:
                await self._serve(environ, receive, send)
            except BusyError:
                refusal = error_pages.busy(WSGIRequest(environ))
                await send(wsgi.start_message(str(refusal.status_code), list(refusal.items())))
                await send({"type": "http.response.body", "body": refusal.content})

    async def _serve(self, environ: dict[str, Any], receive: Any, send: Any) -> None:
        with ExitStack() as held:
            # The turn ends before the response is sent, so that slow readers keep nobody out.
            async with nullcontext() if environ["PATH_INFO"] in PROBES else self._admission.turn():
                in_thread = held.enter_context(self._thread())
                start, response = await in_thread(self._answer, environ)
            if response.streaming:
                await _stream(start, response, in_thread, receive, send)
            else:
                await send(start)
                await send({"type": "http.response.body", "body": response.content})

    def _answer(self, environ: dict[str, Any]) -> tuple[dict[str, Any], Any]:
        start: dict[str, Any] = {}
        response = self._application(environ, lambda *head: start.update(wsgi.start_message(*head)))
        if not response.streaming:
            response.close()  # Before it is sent, so that a slow reader holds no connection.
        return start, response

    @contextmanager
    def _thread(self) -> Iterator[_InThread]:
        """A request has one thread to itself, since Django's connections belong to a thread."""
        thread = self._idle.pop() if self._idle else ThreadPoolExecutor(1, "request")
        is_reused = False
        try:
            yield partial(asyncio.get_running_loop().run_in_executor, thread)
            is_reused = len(self._idle) < _MOST_IDLE_THREADS
        finally:
            if is_reused:
                self._idle.append(thread)
            else:
                # If Daphne has cancelled the request, its view is still running, and nothing else
                # would give the connection back to the pool.
                thread.submit(connections.close_all)
                thread.shutdown(wait=False)


async def _stream(start: Any, response: Any, in_thread: _InThread, receive: Any, send: Any) -> None:
    """Until it is all sent, or its reader disconnects."""

    async def send_all() -> None:
        await send(start)
        chunks = iter(response)
        while (chunk := await in_thread(next, chunks, None)) is not None:
            await send({"type": "http.response.body", "body": chunk, "more_body": True})
        await send({"type": "http.response.body"})

    sending, leaving = asyncio.create_task(send_all()), asyncio.create_task(receive())
    leaving.add_done_callback(lambda _: sending.cancel())
    try:
        await asyncio.wait([sending])
        if not sending.cancelled():
            sending.result()
    finally:
        leaving.cancel()
        await in_thread(response.close)
