"""A person and an agent as a real server meets them, which the tests use too."""

import json
from dataclasses import dataclass
from email.message import Message
from http.client import HTTPConnection, HTTPSConnection
from ssl import SSLContext
from typing import Any, Self
from urllib.parse import urlencode, urlsplit

from django.test import Client
from websockets.sync.client import ClientConnection, connect
from websockets.typing import Origin

from players.models import User

VERDICT = {"do": "decide", "verdict": "remove_content", "reason": "An attack.", "clause": "hate"}
_CSRF = "a" * 32


@dataclass(frozen=True)
class Reply:
    status: int
    headers: Message
    text: str

    def json(self) -> Any:
        return json.loads(self.text)


class Browser:
    """Signed in as the user, if there is one. Each request has a connection of its own."""

    def __init__(self, url: str, user: User | None = None, tls: SSLContext | None = None) -> None:
        self.url, self._tls, self.session = url, tls, ""
        if user:
            client = Client()
            client.force_login(user, backend="players.sessions.Backend")
            self.session = client.cookies["moot_session"].value

    @property
    def headers(self) -> dict[str, str]:
        return {"Cookie": f"moot_session={self.session}; moot_csrf={_CSRF}", "X-CSRFToken": _CSRF}

    def get(self, path: str, **headers: str) -> Reply:
        return self.send("GET", path, None, headers)

    def post(self, path: str, form: dict[str, Any], *, htmx: bool = False, **headers: str) -> Reply:
        headers |= {"Content-Type": "application/x-www-form-urlencoded", "Origin": self.url}
        if htmx:
            headers["HX-Request"] = "true"
        return self.send("POST", path, urlencode(form, doseq=True).encode(), headers)

    def send(self, method: str, path: str, body: bytes | None, headers: dict[str, str]) -> Reply:
        host = urlsplit(self.url).netloc
        connection = (
            HTTPSConnection(host, timeout=60, context=self._tls)
            if self._tls
            else HTTPConnection(host, timeout=60)
        )
        named = {name.replace("_", "-"): value for name, value in headers.items()}
        try:
            connection.request(method, path, body, self.headers | named)
            response = connection.getresponse()
            return Reply(response.status, response.headers, response.read().decode())
        finally:
            connection.close()

    def watch(self, simulation: Any, after: int = 0, **options: Any) -> ClientConnection:
        path = f"{simulation.get_absolute_url()}stream?after={after}"
        options = {"origin": Origin(self.url), "max_size": None, **options}
        return _dial(self.url + path, self.headers, ssl=self._tls, **options)

    def control(self, simulation: Any, **form: Any) -> None:
        assert self.post(f"{simulation.get_absolute_url()}control/", form).status == 204


class RefusedError(Exception):
    pass


class Agent:
    def __init__(self, url: str, token: str, **options: Any) -> None:
        self.socket = _dial(f"{url}/ws", {"Authorization": f"Bearer {token}"}, **options)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *details: object) -> None:
        self.socket.close()

    def ask(self, kind: str, **data: Any) -> Any:
        self.socket.send(json.dumps({"type": kind, "data": data} if data else {"type": kind}))
        reply = json.loads(self.socket.recv(60))
        if reply["type"] == "error":
            raise RefusedError(reply["data"]["message"])
        return reply["data"]

    def play(self, number: int = 0) -> str:
        """Reset, search and decide. Returns the episode's id once the verdict is acknowledged."""
        self.ask("reset", episode_index=number)
        self.ask("step", action_type="retrieve_precedents", query="coded hate migrants")
        last = self.ask("step", action_type="remove_content", reason="An attack.", clause="hate")
        assert last["done"]
        return str(last["observation"]["episode_id"])


def _dial(url: str, headers: dict[str, str], **options: Any) -> ClientConnection:
    address = url.replace("http", "ws", 1)
    dialling = connect(address, additional_headers=headers, proxy=None, **options)
    socket: ClientConnection = dialling.__enter__()
    return socket
