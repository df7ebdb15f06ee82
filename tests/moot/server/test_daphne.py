"""The internals of Daphne and Twisted that moot/server overrides or reads.

If one of these fails after an upgrade, mend `bodies` or `serving` before raising the bound in
pyproject.toml. They run in a child, since importing Daphne installs an event loop for the process.
"""

import asyncio
import inspect
import socket
import subprocess
import sys


def overridden_methods_have_their_signatures():
    from moot.server import bodies, serving

    expected = {
        bodies.GuardedRequest: ["gotLength", "handleContentChunk", "requestReceived"],
        serving._Server: [
            *("listen_error", "listen_success", "create_application"),
            *("kill_all_applications", "handle_reply"),
        ],
    }
    for ours, names in expected.items():
        for name in names:
            mine, theirs = getattr(ours, name), getattr(ours.__base__, name)
            assert inspect.signature(mine).parameters.keys() == (
                inspect.signature(theirs).parameters.keys()
            ), name
            assert asyncio.iscoroutinefunction(mine) == asyncio.iscoroutinefunction(theirs), name


def a_request_is_seen_before_its_body_and_its_form_is_left_unparsed():
    from daphne import http_protocol
    from twisted.internet.testing import StringTransport

    from moot.server import bodies, serving

    seen = []

    class Request(bodies.GuardedRequest):
        def gotLength(self, length):
            super().gotLength(length)
            seen.append((self._path, length))

        def process(self):
            seen.append((self.args, self.content.read()))

    http_protocol.WebRequest = Request
    server = serving._Server(None, endpoints=["unused"])
    server.connections = {}
    channel = http_protocol.HTTPFactory(server).buildProtocol(None)
    channel.makeConnection(StringTransport())
    channel.dataReceived(
        b"POST /import/ HTTP/1.1\r\nHost: a\r\nContent-Length: 3\r\n"
        b"Content-Type: application/x-www-form-urlencoded\r\n\r\n"
    )
    assert seen == [("/import/", 3)]
    channel.dataReceived(b"a=1")
    assert seen[1:] == [({}, b"a=1")]


def unsent_bytes_are_counted():
    from twisted.internet import protocol, reactor, tcp

    from moot.server import serving

    ours, theirs = socket.socketpair()
    with ours, theirs:
        transport = tcp.Connection(ours, protocol.Protocol(), reactor)
        transport.connected = True
        transport.write(bytes(5_000_000))
        assert serving._unsent(transport) == 5_000_000
        transport.doWrite()
        assert serving._unsent(transport) == 5_000_000 - len(theirs.recv(5_000_000)) > 0


def test_daphne_and_twisted_are_as_the_server_expects():
    child = subprocess.run([sys.executable, "-m", __name__], capture_output=True, text=True)
    assert child.returncode == 0, child.stderr


if __name__ == "__main__":
    import moot.server.serving  # noqa: F401  (It sets up Django and the event loop.)

    overridden_methods_have_their_signatures()
    a_request_is_seen_before_its_body_and_its_form_is_left_unparsed()
    unsent_bytes_are_counted()
