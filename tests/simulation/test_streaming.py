"""Real servers, workers and sockets."""

import json
import time
from contextlib import ExitStack, contextmanager
from urllib.parse import urlencode
from urllib.request import Request, urlopen

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from simulation import batches, engine, play
from simulation.models import Batch, Simulation
from tests.processes import eventually, redis, serving, shared_environment, working
from tests.simulation.conftest import frames, work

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


@pytest.mark.install
def test_the_same_on_redis_and_after_an_idle_spell(own_processes, begin, ana, cookie_of):
    first, second = (paused(begin("random", speed=10, steps=20)) for _ in range(2))
    with ExitStack() as stack:
        environment = {**shared_environment(), "REDIS_URL": stack.enter_context(redis())}
        stack.enter_context(working(environment))
        url = stack.enter_context(serving(environment)).url
        idle = stack.enter_context(watching(url, second, cookie_of(ana)))
        idle_until = time.monotonic() + 12
        check_three_viewers(url, first, cookie_of(ana))
        time.sleep(max(0, idle_until - time.monotonic()))
        press(url, second, cookie_of(ana), do="play")
        assert until(idle) == frames(second)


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


def test_a_simulation_and_a_batch_carry_on_after_a_kill(own_processes, begin, rhea):
    simulation = begin("random", speed=10, steps=30)
    setup = {"owner": rhea, "player": play.heuristic("most-cited"), "preset": "classic"}
    batches.start(**setup, changes={"steps": 50}, first_seed=0, episodes=30)
    with serving(shared_environment()) as first:
        eventually(lambda: Simulation.objects.filter(pk=simulation.pk, step__gte=3).exists())
        first.kill()
    assert not Simulation.objects.get(pk=simulation.pk).is_finished
    with serving(shared_environment()):
        eventually(lambda: Simulation.objects.finished().count() == 31, 60)
        eventually(lambda: Batch.objects.get().status == "finished")
    alone = engine.play(engine.Episode(simulation.rules, 7), engine.DETECTORS["random"]())
    assert [review.turn for review in work(simulation).reviews.all()] == alone.turns
