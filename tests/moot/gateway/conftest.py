import json
from contextlib import ExitStack, suppress

import pytest
from django.test import Client
from websockets import ConnectionClosed
from websockets.sync.client import connect

from moderation.models import CaseSet


@pytest.fixture
def public(case, triage_set):
    CaseSet.objects.update(is_public=True)


@pytest.fixture
def call(public, settings):
    settings.MOOT_IS_LOCAL = True
    client = Client(enforce_csrf_checks=True, headers={"Host": "localhost:8000"})

    def send(path, body=None, **headers):
        if body is None:
            return client.get(path, headers=headers)
        raw = body if isinstance(body, str) else json.dumps(body)
        # The type that curl sends unless it is told otherwise.
        return client.post(path, raw, "application/x-www-form-urlencoded", headers=headers)

    return send


def end_session(socket):
    """After a bare disconnect the server would still be closing the run as the test ends."""
    with suppress(ConnectionClosed):
        socket.send('{"type": "close"}')
        while True:
            socket.recv(20)


@pytest.fixture
def dial(server, public):
    """Opens a socket. Calling the result sends one message and returns the reply's data."""
    with ExitStack() as stack:

        def open_socket(base="", **headers):
            url = f"{server.replace('http', 'ws')}{base}/ws"
            socket = stack.enter_context(connect(url, additional_headers=headers, proxy=None))
            stack.callback(end_session, socket)

            def ask(kind=None, raw=None, **data):
                message = {"type": kind, "data": data} if data else {"type": kind}
                socket.send(json.dumps(message) if raw is None else raw)
                return json.loads(socket.recv(20))["data"]

            ask.socket = socket
            return ask

        yield open_socket
