"""What Moot's own HTTP handler does around a view."""

import asyncio

import pytest
from django.core.signals import request_finished, request_started
from django.core.wsgi import get_wsgi_application
from django.db import connection, connections
from django.http import HttpResponse, StreamingHttpResponse

from moot.server.handler import Handler

SCOPE = {"type": "http", "method": "POST", "path": "/", "headers": [(b"content-length", b"4")]}
HALVES = [{"type": "http.request", "body": b"ab", "more_body": more} for more in (True, False)]
GONE = {"type": "http.disconnect"}


@pytest.fixture
def exchange(transactional_db):
    """Gives the signals and the pieces of the body, in order."""
    seen = []

    def note(signal, **_):
        seen.append("started" if signal is request_started else "finished")

    async def run(view, messages, leaves_after):
        inbox = asyncio.Queue()
        for message in messages:
            inbox.put_nowait(message)

        async def send(message):
            seen.extend(filter(None, [message.get("body")]))
            if leaves_after in seen:
                inbox.put_nowait(GONE)
                await asyncio.Event().wait()

        application = get_wsgi_application()
        application.get_response = view
        handler = Handler(application)
        await asyncio.wait_for(handler(SCOPE, inbox.get, send), 60)
        return seen

    for signal in (request_started, request_finished):
        signal.connect(note)
    yield lambda view, messages=HALVES, leaves_after=None: asyncio.run(
        run(view, messages, leaves_after)
    )
    for signal in (request_started, request_finished):
        signal.disconnect(note)


def download(*pieces):
    def each():
        for piece in pieces:
            if isinstance(piece, Exception):
                raise piece
            yield piece

    return lambda request: StreamingHttpResponse(each())


def test_a_page_gives_back_its_connection_before_it_is_sent(exchange):
    assert exchange(lambda request: HttpResponse(request.body)) == ["started", "finished", b"abab"]


def test_half_a_request_reaches_no_view(exchange):
    assert exchange(download(b"1"), [HALVES[0], GONE]) == []


def test_a_download_is_finished_after_its_last_piece(exchange):
    assert exchange(download(b"1", b"2")) == ["started", b"1", b"2", "finished"]


def test_a_download_stops_when_its_reader_goes(exchange):
    assert exchange(download(b"1", b"2"), leaves_after=b"1") == ["started", b"1", "finished"]


@pytest.mark.skipif(connection.vendor != "postgresql", reason="needs DATABASE_URL")
def test_a_download_that_is_left_gives_back_its_connection(exchange):
    used = []

    def pieces():
        used.append(connections["default"])
        with used[0].cursor():
            yield from [b"1", b"2"]

    exchange(lambda request: StreamingHttpResponse(pieces()), leaves_after=b"1")
    assert used[0].connection is None


def test_a_download_that_fails_is_not_passed_off_as_whole(exchange):
    with pytest.raises(ZeroDivisionError):
        exchange(download(b"1", ZeroDivisionError()))
