"""The WebSockets. Each request gets exactly one reply, and nothing else is ever sent."""

import asyncio
from collections import defaultdict
from contextlib import suppress
from typing import Any, ClassVar

from django.conf import settings
from django.urls import path, re_path
from pydantic_core import to_json

from moot.gateway import protocol
from moot.gateway.batching import Batcher
from moot.gateway.callers import identify
from moot.gateway.environments import AT_THE_ROOT, BASE_PATHS, unknown_route
from moot.gateway.protocol import ProtocolError
from moot.gateway.sessions import Pending, Session
from moot.lib.streams.sockets import Socket

_batchers: defaultdict[str, Batcher] = defaultdict(Batcher)  # By the environment's name.
_ENVELOPES = {
    "reset": {"type", "data"},
    "step": {"type", "data"},
    "mcp": {"type", "data"},
    "state": {"type"},
    "close": {"type"},
}
_REFUSAL_WAIT_SECONDS = 10


class _Socket(Socket):
    async def reply(self, message: dict[str, Any]) -> None:
        await self.send(to_json(message).decode())


class _EnvironmentSocket(_Socket):
    _connected: ClassVar[set["_EnvironmentSocket"]] = set()

    def __init__(self) -> None:
        self._session: Session | None = None
        self._refusal: ProtocolError | None = None
        self._timeout: asyncio.Task[None] | None = None

    async def connect(self) -> None:
        await self.accept()
        self._environment = self.scope["url_route"]["kwargs"].get("environment", AT_THE_ROOT)
        self._batcher = _batchers[self._environment.name]
        try:
            self._admit()
            self._session = await self._batcher.run(self._open)
        except ProtocolError as error:
            # Older clients show a refusal only if it answers their first request.
            self._connected.discard(self)
            self._refusal, self._timeout = error, asyncio.create_task(self._close_soon())

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        try:
            if self._session is None:
                raise self._refusal or protocol.out_of_turn("This session is closed.")
            if text_data is None:
                raise protocol.invalid("Send JSON in text frames, not binary ones.")
            await self._answer(self._session, protocol.parse(text_data.encode()))
        except ProtocolError as error:
            data = {"message": error.message, "code": error.code, **error.extra}
            await self.reply({"type": "error", "data": data})
            if self._session is None or error.code == "SESSION_ERROR":
                await self.close()

    async def _answer(self, session: Session, message: dict[str, Any]) -> None:
        kind, data = message.get("type"), message.get("data")
        if not isinstance(kind, str) or kind not in _ENVELOPES:
            advice = f"Give the message a type, one of: {', '.join(_ENVELOPES)}."
            raise ProtocolError("UNKNOWN_TYPE", 422, advice)
        if not message.keys() <= _ENVELOPES[kind]:
            raise protocol.invalid(
                f"A {kind} message has only: {', '.join(sorted(_ENVELOPES[kind]))}."
            )
        if kind == "close":
            await self.leave()
            await self.close()
        elif kind == "mcp":
            await self.reply({"type": "mcp", "data": protocol.answer_mcp(data)})
        elif kind == "state":
            state = await self._batcher.run(lambda: Pending(session.state))
            await self.reply({"type": "state", "data": state})
        else:
            if not isinstance(data, dict | None):
                raise protocol.invalid("data must be an object.")
            play = session.reset if kind == "reset" else session.step
            result = await self._batcher.run(lambda: play(data or {}))
            await self.reply({"type": "observation", "data": result})

    def _admit(self) -> None:
        limit = settings.MOOT_MAX_AGENT_SOCKETS
        if len(self._connected) >= limit:
            advice = f"All {limit} places for agents are taken. Close a session, or try later."
            counts = {"active_sessions": len(self._connected), "max_sessions": limit}
            raise ProtocolError("CAPACITY_REACHED", 503, advice, **counts)
        self._connected.add(self)

    def _open(self) -> Pending:
        session = self._environment.open(identify(self.headers))
        return Pending(lambda: session)

    async def leave(self) -> None:
        self._connected.discard(self)
        if self._timeout:
            self._timeout.cancel()
        if session := self._session:
            self._session = None
            with suppress(ProtocolError):  # It has been logged, and nobody is left to tell.
                await self._batcher.run(lambda: Pending(session.close))

    async def _close_soon(self) -> None:
        await asyncio.sleep(_REFUSAL_WAIT_SECONDS)
        await self.close()


class _McpSocket(_Socket):
    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        await self.reply(protocol.answer_raw_mcp(bytes_data or (text_data or "").encode()))


class _UnknownSocket(_EnvironmentSocket):
    """Any other path. Refusing the handshake would give a bare 403, like a bad token."""

    def _admit(self) -> None:
        raise unknown_route()


# These go last, since one of them matches any path.
routes = [
    *(
        path(f"{base}ws", _EnvironmentSocket.as_asgi(), {"environment": environment})
        for base, environment in BASE_PATHS.items()
    ),
    *(path(f"{base}mcp", _McpSocket.as_asgi()) for base in BASE_PATHS),
    re_path("", _UnknownSocket.as_asgi()),
]
