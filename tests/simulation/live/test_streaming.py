"""Real servers, workers and sockets."""

import json
from contextlib import contextmanager
from urllib.parse import urlencode
from urllib.request import Request, urlopen

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from simulation.live import play
from tests.simulation.conftest import frames

CSRF = "a" * 32


@pytest.fixture
def cookie_of(signed_in):
    return lambda user: (
        f"moot_session={signed_in(user).cookies['moot_session'].value}; moot_csrf={CSRF}"
    )


@contextmanager
def watching(url, simulation, cookie, after=0, origin=""):
    address = f"{url.replace('http', 'ws')}{simulation.get_absolute_url()}stream?after={after}"
    options = {"additional_headers": {"Cookie": cookie}, "proxy": None, "max_size": None}
    with connect(address, origin=url if origin == "" else origin, **options) as socket:
        yield socket


def until(socket, status="finished", step=0):
    seen = [json.loads(socket.recv(30))]
    while seen[-1]["status"] != status or seen[-1]["step"] < step:
        seen.append(json.loads(socket.recv(30)))
    return seen


def press(url, simulation, cookie, **fields):
    headers = {"Cookie": cookie, "X-CSRFToken": CSRF}
    address = f"{url}{simulation.get_absolute_url()}control/"
    urlopen(Request(address, urlencode(fields).encode(), headers)).close()


def check_three_viewers(url, simulation, cookie):
    with watching(url, simulation, cookie) as early:
        with watching(url, simulation, cookie) as dropped:
            press(url, simulation, cookie, do="play")
            first_half = until(dropped, "running", step=6)
        with watching(url, simulation, cookie, after=first_half[-1]["number"]) as again:
            reconnected = first_half + until(again)
        with watching(url, simulation, cookie) as late:
            assert until(early) == reconnected == until(late) == frames(simulation)
    assert [s["step"] for each in reconnected for s in each["steps"]] == list(range(1, 21))


def paused(simulation):
    return play.control(simulation=simulation, do="pause")


def test_early_late_and_reconnected_viewers_get_each_update_once(server, begin, ana, cookie_of):
    check_three_viewers(server, paused(begin("random", speed=10, steps=20)), cookie_of(ana))


def test_a_socket_checks_the_origin_and_the_user(server, begin, ana, ben, cookie_of):
    simulation = paused(begin())
    for origin in ("http://other.example", "http://127.0.0.1:1", "null", None):
        with pytest.raises(InvalidStatus), watching(server, simulation, cookie_of(ana), 0, origin):
            pass
    for cookie in (cookie_of(ben), "moot_session=none"):
        with (
            watching(server, simulation, cookie) as socket,
            pytest.raises(ConnectionClosed, match="4403"),
        ):
            socket.recv(10)
    with watching(server, simulation, cookie_of(ana)) as socket:
        until(socket, "paused")
        ana.is_active = False
        ana.save()
        with pytest.raises(ConnectionClosed, match="4403"):
            socket.recv(15)


def test_an_update_that_was_never_announced_still_arrives(server, begin, ana, cookie_of):
    simulation = paused(begin())
    with watching(server, simulation, cookie_of(ana)) as socket:
        until(socket, "paused")
        play.control(simulation=simulation, do="speed", speed=2)  # In another process.
        assert json.loads(socket.recv(15))["speed"] == 2
