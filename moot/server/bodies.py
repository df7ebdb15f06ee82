"""Decides from its headers whether a request's body is worth taking in.

Daphne stores a whole body before Django sees the request, parses a form's in memory, and then
queues all of it in memory again. Only an upload by someone who may make it can be large here, and
it stays on disk. This overrides Twisted's internals: see tests/moot/server/test_daphne.py.
"""

import asyncio
import io
import logging
from contextlib import suppress
from http import HTTPStatus
from typing import IO, Any

from daphne.http_protocol import WebRequest
from django.conf import settings
from django.core.exceptions import PermissionDenied
from django.db import connections
from django.template.loader import render_to_string
from django.urls import reverse

from moot.api.access import full_token
from moot.api.errors import error
from moot.lib import outages
from moot.lib.tables import limits
from moot.server.handler import STORED_BODY
from players import sessions
from players.permissions import Permission, may_import, may_upload_share_logs

_log = logging.getLogger(__name__)
_MIB = 1024 * 1024
# A client that sends everything before it reads would otherwise never see its refusal.
_LINGER_SECONDS = 10
# The routes that take a large file, and who may send one.
_UPLOADS = {
    "import": may_import,
    "api:start_import": may_import,
    "share-logs": may_upload_share_logs,
    "api:upload_share_log": may_upload_share_logs,
}


def _largest_ordinary_body() -> int:
    """Well above the limits of Django and of the gateway, whose messages say more."""
    form = settings.DATA_UPLOAD_MAX_MEMORY_SIZE or 0
    return max(2 * form, form + settings.MOOT_MAX_IMAGE_BYTES, 16 * settings.MOOT_MAX_MESSAGE_BYTES)


class GuardedRequest(WebRequest):  # type: ignore[misc]
    content: IO[bytes]
    _size = 0
    _is_refused = _is_sender_checked = _is_received = False

    def gotLength(self, length: int | None) -> None:
        self._parsePOSTFormSubmission = False
        super().gotLength(length)
        self._check_size(length or 0)

    def handleContentChunk(self, data: bytes) -> None:
        self._size += len(data)
        self._check_size(self._size)
        try:
            if not self._is_refused:
                super().handleContentChunk(data)
                self.content.flush()
        except OSError as failure:
            self._refuse(*outages.answer(failure, "An upload"))

    def requestReceived(self, command: bytes, path: bytes, version: bytes) -> None:
        self._is_received = True
        if self._is_refused:
            self.channel.loseConnection()
        else:
            super().requestReceived(command, path, version)

    def hand_over(self, scope: dict[str, Any]) -> None:
        """Leave Daphne an empty body to queue in memory, and give the handler the real one."""
        if self._size > _MIB:
            scope[STORED_BODY], self.content = self.content, io.BytesIO()

    def _check_size(self, size: int) -> None:
        if size <= _MIB or self._is_refused:
            return
        may_send = {reverse(route): may for route, may in _UPLOADS.items()}.get(self._path)
        if not may_send:
            if size > (most := _largest_ordinary_body()):
                self._refuse(413, f"A request may hold at most {most:,} bytes.")
        elif size > settings.MOOT_MAX_IMPORT_BYTES + (settings.DATA_UPLOAD_MAX_MEMORY_SIZE or 0):
            self._refuse(413, limits.too_large())
        elif not self._is_sender_checked:
            self._is_sender_checked = True
            self.channel.transport.pauseProducing()
            self._checking = asyncio.ensure_future(self._check_sender(may_send))

    @property
    def _path(self) -> str:
        """Twisted gives a request its path only once the whole body has arrived."""
        return str(self.channel._path.partition(b"?")[0].decode("latin-1"))  # noqa: SLF001

    @property
    def _is_for_api(self) -> bool:
        return self._path.startswith("/api/")

    @property
    def _is_arriving(self) -> bool:
        return bool(self.channel) and not self._is_received

    async def _check_sender(self, may_send: Permission) -> None:
        header = (self.getHeader(b"authorization") or b"").decode("latin-1")
        cookie = (self.getCookie(settings.SESSION_COOKIE_NAME.encode()) or b"").decode("latin-1")
        try:
            if self._is_arriving:
                given = (header, "") if self._is_for_api else ("", cookie)
                refusal = await asyncio.to_thread(_refusal, may_send, *given)
                if refusal and self._is_arriving and not self._is_refused:
                    self._refuse(*refusal)
        finally:
            if self.channel and self.channel.transport.connected:
                self.channel.transport.resumeProducing()

    def _refuse(self, status: int, message: str) -> None:
        self._is_refused = True
        _log.info("A body was refused.", extra={"fields": {"status": status}})
        self.requestHeaders.removeHeader(b"expect")  # Or Twisted would ask for the body.
        with suppress(OSError):  # On a full disk, what it has not yet written fails again.
            self.content.close()
        self.content = io.BytesIO()
        phrase = HTTPStatus(status).phrase
        if self._is_for_api:
            kind, body = "application/json", error(status, message).content
        else:
            page = render_to_string("error.html", {"title": "Not accepted", "message": message})
            kind, body = "text/html; charset=utf-8", page.encode()
        head = f"HTTP/1.1 {status} {phrase}\r\nContent-Type: {kind}\r\nConnection: close\r\n"
        head += "WWW-Authenticate: Bearer\r\n" * (status == 401 and self._is_for_api)
        transport = self.channel.transport
        transport.write(f"{head}Content-Length: {len(body)}\r\n\r\n".encode() + body)
        asyncio.get_running_loop().call_later(_LINGER_SECONDS, transport.abortConnection)


def _refusal(may_send: Permission, authorization: str, session_key: str) -> tuple[int, str] | None:
    scheme, _, secret = authorization.partition(" ")
    try:
        is_bearer = scheme.lower() == "bearer"
        token = full_token(secret) if is_bearer else None
        owner = token.user if token else None
        user = owner if is_bearer else sessions.user_of(session_key)
    except PermissionDenied as refusal:
        return 403, str(refusal)
    except Exception as failure:
        return outages.answer(failure, "An upload")
    finally:
        connections.close_all()
    if user is None:
        return 401, "Sign in, or send a valid token, before uploading a file."
    return None if may_send(user) else (403, may_send.refusal)
