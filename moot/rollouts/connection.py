"""One blocking socket to the gateway."""

import json
from contextlib import ExitStack, suppress
from typing import Any
from urllib.parse import urlsplit

from websockets import WebSocketException
from websockets.sync.client import connect

_REPLY_SECONDS, _CLOSE_SECONDS = 120, 10
# The gateway drops a socket whose message is far over its own limit, instead of answering.
_LONGEST_MESSAGE = 1024 * 1024
_SENDERS_FAULTS = {"VALIDATION_ERROR", "INVALID_JSON"}
_LOOPBACK = {"localhost", "127.0.0.1", "::1"}


class RefusedError(ValueError):
    """The message was at fault. No step was taken, and the socket is still open."""


class Connection:
    """Any failure but a `RefusedError` is a `ConnectionError`, which never quotes the token."""

    def __init__(self, base_url: str, token: str | None) -> None:
        parts = urlsplit(base_url)
        self._where = f"Moot at {parts.netloc.rpartition('@')[2]}"
        self._holder = ExitStack()
        scheme = parts.scheme.replace("http", "ws")
        try:
            opening = connect(
                f"{scheme}://{parts.netloc}{parts.path.rstrip('/')}/ws",
                additional_headers={"Authorization": f"Bearer {token}"} if token else None,
                proxy=None if parts.hostname in _LOOPBACK else True,
                ping_interval=None,  # A trainer can hold the interpreter for longer than a timeout.
                max_size=None,
            )
            self._socket = self._holder.enter_context(opening)
        except (OSError, WebSocketException) as error:
            cause = str(error).replace(token or parts.password or "\0", "...")
            raise ConnectionError(f"Cannot connect to {self._where}: {cause}") from None

    def ask(self, kind: str, data: dict[str, Any]) -> dict[str, Any]:
        message = json.dumps({"type": kind, "data": data})
        if len(message) > _LONGEST_MESSAGE:
            raise RefusedError(f"A message may have at most {_LONGEST_MESSAGE:,} bytes.")
        try:
            self._socket.send(message)
            reply = json.loads(self._socket.recv(_REPLY_SECONDS))
        except (OSError, WebSocketException) as error:
            raise ConnectionError(f"{self._where} did not answer: {error}") from None
        answer: dict[str, Any] = reply["data"]
        if reply["type"] != "error":
            return answer
        if answer["code"] in _SENDERS_FAULTS:
            raise RefusedError(answer["message"])
        raise ConnectionError(f"{self._where} says: {answer['message']}")

    def close(self) -> None:
        """Waits for the server to close its end, by when it has given up the socket's place."""
        with self._holder, suppress(OSError, WebSocketException):
            self._socket.send('{"type": "close"}')
            while True:
                self._socket.recv(_CLOSE_SECONDS)
