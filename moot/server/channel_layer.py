"""The channel layer for a server whose worker is one of its own threads."""

import asyncio
from typing import Any

from channels.layers import InMemoryChannelLayer


class InProcessLayer(InMemoryChannelLayer):  # type: ignore[misc]
    """Hands each send to the server's loop. From another thread, Channels' own would be lost or
    late, because its queues are not thread-safe and would not wake that loop."""

    _loop: asyncio.AbstractEventLoop | None = None

    async def group_add(self, group: str, channel: str) -> None:
        self._loop = asyncio.get_running_loop()
        await super().group_add(group, channel)

    async def group_send(self, group: str, message: dict[str, Any]) -> None:
        if self._loop and not self._loop.is_closed():
            asyncio.run_coroutine_threadsafe(super().group_send(group, message), self._loop)
