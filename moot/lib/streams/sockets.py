"""The base class of every WebSocket."""

from functools import cached_property
from typing import Any


class Socket:
    """Plain ASGI, since a Channels consumer ends its socket if the channel layer fails.

    A consumer also waits, before each message, for the thread that sockets share for the database,
    and Daphne drops a handshake that waits five seconds. So `connect` should accept first.
    """

    @classmethod
    def as_asgi(cls, **arguments: Any) -> Any:
        """An application that makes an instance for each connection."""

        async def application(scope: Any, receive: Any, send: Any) -> None:
            await cls(**arguments).run(scope, receive, send)

        return application

    async def run(self, scope: Any, receive: Any, send: Any) -> None:
        self.scope, self._send_message = scope, send
        try:
            while (message := await receive())["type"] != "websocket.disconnect":
                if message["type"] == "websocket.connect":
                    await self.connect()
                else:
                    await self.receive(message.get("text"), message.get("bytes"))
        finally:
            await self.leave()

    @cached_property
    def headers(self) -> dict[str, str]:
        return {k.decode("latin-1"): v.decode("latin-1") for k, v in self.scope["headers"]}

    async def connect(self) -> None:
        await self.accept()

    async def receive(self, text_data: str | None, bytes_data: bytes | None) -> None:
        """Called with each frame from the client."""

    async def leave(self) -> None:
        """Called however the socket ends."""

    async def accept(self) -> None:
        await self._send_message({"type": "websocket.accept"})

    async def send(self, text: str) -> None:
        await self._send_message({"type": "websocket.send", "text": text})

    async def close(self, code: int = 1000) -> None:
        await self._send_message({"type": "websocket.close", "code": code})
