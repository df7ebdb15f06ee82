"""Runs Daphne in this process.

It has no public way to hold back a sender or to finish requests as it stops, so this overrides its
internals. pyproject.toml bounds its version, and tests/moot/server/test_daphne.py notices a change.
"""

import asyncio
import gc
import socket
import sys
from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.core.management.base import CommandError

from moot.asgi import application

if sys.platform != "win32":
    import uvloop

    asyncio.set_event_loop_policy(uvloop.EventLoopPolicy())

# Daphne makes its event loop as it is imported.
from daphne import http_protocol
from daphne.endpoints import build_endpoint_description_strings
from daphne.server import Server
from twisted.internet.defer import Deferred

from moot.server import bodies

_BACKLOG = 1024  # Twisted's 50 would make most of a trainer's sockets wait to be retried.
_GRACE_SECONDS = 5
_MOST_UNSENT_BYTES = 1024 * 1024
_UNACKNOWLEDGED_SECONDS = 60


class _Server(Server):  # type: ignore[misc]
    failure: Any = None

    def listen_error(self, failure: Any) -> None:
        self.failure = failure
        self.stop()

    def create_application(self, protocol: Any, scope: dict[str, Any]) -> Any:
        if isinstance(protocol, bodies.GuardedRequest):
            protocol.hand_over(scope)
        elif sys.platform == "linux":  # Linux would retry a lost peer for a quarter of an hour.
            protocol.transport.getHandle().setsockopt(
                socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, 1000 * _UNACKNOWLEDGED_SECONDS
            )
        return super().create_application(protocol, scope)

    def listen_success(self, port: Any) -> None:
        super().listen_success(port)
        self._port = port

    def kill_all_applications(self) -> Any:
        return Deferred.fromFuture(asyncio.ensure_future(self._shut_down()))

    async def _shut_down(self) -> None:
        """Answer the requests that have begun, which Daphne would cut off, and end the sockets."""
        self._port.stopListening()
        running = {
            task: protocol
            for protocol, details in self.connections.items()
            if (task := details.get("application_instance"))
        }
        for task, protocol in running.items():
            if not isinstance(protocol, bodies.GuardedRequest):
                task.cancel()
        if running:
            _, unfinished = await asyncio.wait(running, timeout=_GRACE_SECONDS)
            for task in unfinished:
                task.cancel()
            await asyncio.gather(*running, return_exceptions=True)
            await asyncio.sleep(0.05)  # For the last answers to leave Twisted's buffers.

    async def handle_reply(self, protocol: Any, message: dict[str, Any]) -> None:
        """Hold back whatever sends to a slow reader. Daphne would buffer it without limit."""
        await super().handle_reply(protocol, message)
        pause = 0.002
        while _unsent(protocol.transport) > _MOST_UNSENT_BYTES:
            await asyncio.sleep(pause := min(1.5 * pause, 0.25))


def _unsent(transport: Any) -> int:
    # Twisted tells only a transport's one producer that it is full, and its HTTP channel is that.
    if not getattr(transport, "connected", False):
        return 0
    return int(len(transport.dataBuffer) - transport.offset + transport._tempDataLen)  # noqa: SLF001


def run(host: str, port: int, *, on_listening: Callable[[int], None]) -> None:
    """Serve until interrupted. `on_listening` gets the port, before the first request."""
    # Daphne drops the socket at its limit, so that is set well above the one that gets an answer.
    largest = 16 * max(settings.MOOT_MAX_MESSAGE_BYTES, 1024 * 1024)
    (endpoint,) = build_endpoint_description_strings(host=host, port=port)
    http_protocol.WebRequest = bodies.GuardedRequest  # Daphne has no setting for the class.
    server: _Server = _Server(
        application,
        websocket_max_message_size=largest,
        websocket_max_frame_size=largest,
        # A synchronous client answers no ping while its agent thinks. Its machine still
        # acknowledges each one, so TCP tells it from a peer that has gone.
        ping_timeout=0,
        endpoints=[f"{endpoint}:backlog={_BACKLOG}"],
        ready_callable=lambda: on_listening(server.listening_addresses[0][1]),
    )
    gc.freeze()  # What is loaded by now is never freed, so the collector need not scan it again.
    # A request gives up the GIL for each row that it reads. Beside a busy job, such as an import,
    # it waits this long to get it back, which by default is 5 ms.
    sys.setswitchinterval(0.001)
    server.run()
    if server.failure:
        cause = getattr(server.failure.value, "socketError", server.failure.value)
        raise CommandError(
            f"cannot listen on {host} port {port}: {getattr(cause, 'strerror', None) or cause}. "
            "Choose another with --host or --port."
        )
