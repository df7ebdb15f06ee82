"""Daphne in this process."""

from collections.abc import Callable
from typing import Any

from daphne.endpoints import build_endpoint_description_strings
from daphne.server import Server
from django.core.management.base import CommandError

from moot.asgi import application


class _Server(Server):  # type: ignore[misc]
    failure: Any = None

    def listen_error(self, failure: Any) -> None:
        self.failure = failure
        self.stop()


def run(host: str, port: int, *, on_listening: Callable[[int], None]) -> None:
    """Serve until interrupted. `on_listening` gets the port, before the first request."""
    server: _Server = _Server(
        application,
        endpoints=build_endpoint_description_strings(host=host, port=port),
        ready_callable=lambda: on_listening(server.listening_addresses[0][1]),
    )
    server.run()
    if server.failure:
        cause = getattr(server.failure.value, "socketError", server.failure.value)
        raise CommandError(
            f"cannot listen on {host} port {port}: {getattr(cause, 'strerror', None) or cause}. "
            "Choose another with --host or --port."
        )
