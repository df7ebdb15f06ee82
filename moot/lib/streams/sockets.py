from functools import cached_property
from typing import Any

from channels.consumer import get_handler_name
from channels.generic.websocket import AsyncWebsocketConsumer


class Socket(AsyncWebsocketConsumer):  # type: ignore[misc]
    """A WebSocket without Channels' own loop, which ends the socket if the channel layer fails.

    That loop also waits, before each message, for the thread that sockets share for the database,
    and Daphne drops a handshake that waits five seconds. So `connect` should accept first.
    """

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        self.scope, self.base_send = scope, send
        try:
            while (message := await receive())["type"] != "websocket.disconnect":
                await getattr(self, get_handler_name(message))(message)
        finally:
            await self.leave()

    @cached_property
    def headers(self) -> dict[str, str]:
        return {k.decode("latin-1"): v.decode("latin-1") for k, v in self.scope["headers"]}

    async def leave(self) -> None:
        """Called however the socket ends."""
