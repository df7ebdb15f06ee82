"""A server that is past its capacity."""

import asyncio
import json
import threading

import pytest
from django.http import HttpResponse, StreamingHttpResponse

from moot.server import admission
from moot.server.handler import Handler


@pytest.fixture(autouse=True)
def room_for_one(monkeypatch):
    monkeypatch.setattr(admission, "_MOST_RUNNING", 1)
    monkeypatch.setattr(admission, "_WAIT_SECONDS", 0)
    monkeypatch.setattr(admission, "_WAIT_SECONDS_IN_A_CROWD", 0)


class Site:
    """/slow/ holds its thread until it is released. Nobody reads /download/."""

    def __init__(self):
        self.handler, self.served = Handler(self.application), []
        self.began, self.released = threading.Event(), threading.Event()

    def application(self, environ, start_response):
        self.served.append(path := environ["PATH_INFO"])
        start_response("200 OK", [])
        if path == "/slow/":
            self.began.set()
            self.released.wait(60)
        response = StreamingHttpResponse([b"1"]) if path == "/download/" else HttpResponse()
        response.close = lambda: None  # Django's would look at the database.
        return response

    async def ask(self, path, headers=()):
        inbox, sent = asyncio.Queue(), []
        inbox.put_nowait({"type": "http.request", "body": b"reason=typed"})

        async def send(message):
            sent.append(message)
            if path == "/download/":
                self.began.set()
                await asyncio.to_thread(self.released.wait, 60)

        await self.handler({"method": "POST", "path": path, "headers": headers}, inbox.get, send)
        return sent[0]["status"], dict(sent[0]["headers"]), sent[1]["body"].decode()

    def beside(self, first, *request):
        """The answers to a request while `first` is under way, and afterwards."""

        async def run():
            under_way = asyncio.create_task(self.ask(first))
            await asyncio.to_thread(self.began.wait, 60)
            try:
                during = await self.ask(*request)
            finally:
                self.released.set()
            assert (await under_way)[0] == 200
            return during, await self.ask(*request)

        return asyncio.run(run())


@pytest.mark.parametrize(
    ("path", "header", "kind"),
    [
        ("/desk/runs/1/1/", (b"hx-request", b"true"), b"text/plain"),
        ("/account/sign-in/", (b"accept", b"text/html,*/*"), b"text/html"),
        ("/api/v1/sets", (b"accept", b"text/html,*/*"), b"application/json"),
        ("/step", (b"accept", b"*/*"), b"application/json"),
    ],
)
def test_a_request_is_refused_before_any_work_and_can_be_sent_again(path, header, kind):
    site = Site()
    (status, headers, text), later = site.beside("/slow/", path, [header])
    assert (status, headers[b"Retry-After"], headers[b"Cache-Control"]) == (503, b"2", b"no-store")
    assert headers[b"Content-Type"].startswith(kind)
    assert "Moot is busy" in (json.loads(text)["message"] if b"json" in kind else text)
    assert (later[0], site.served) == (200, ["/slow/", path])


@pytest.mark.parametrize(("first", "path"), [("/slow/", "/health"), ("/download/", "/")])
def test_a_probe_is_never_refused_and_a_slow_reader_keeps_nobody_out(first, path):
    assert Site().beside(first, path)[0][0] == 200


def test_a_burst_waits_its_turn_but_after_a_refusal_the_wait_is_short(monkeypatch):
    gate = admission.Admission()

    async def enter():
        async with gate.turn():
            return "served"

    async def run():
        monkeypatch.setattr(admission, "_WAIT_SECONDS", 60)
        async with gate.turn():
            patient = asyncio.create_task(enter())
            await asyncio.sleep(0)
            for seconds in (0, 3600):
                monkeypatch.setattr(admission, "_WAIT_SECONDS", seconds)
                with pytest.raises(admission.BusyError):
                    await asyncio.wait_for(enter(), 30)
        return await patient

    assert asyncio.run(run()) == "served"
