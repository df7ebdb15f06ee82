"""Faults on real processes. Each test prints its figures, which `-rP` shows."""

import json
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

import pytest
from django.conf import settings
from django.db import connection
from websockets.exceptions import ConnectionClosed

from moderation.models import Decision
from players.people import tokens
from simulation import engine
from simulation.live import play
from simulation.models import Simulation
from tests.support.clients import Agent, Browser, RefusedError
from tests.support.processes import eventually, shared_environment, whole

deployed = pytest.mark.skipif(not settings.REDIS_URL, reason="needs --deployed")


@pytest.fixture
def token(own_processes, ana, case):
    return tokens.issue(user=ana, name="bot", scope="play")


@pytest.fixture
def moot(own_processes):
    with whole(shared_environment()) as server:
        become_ready(server.url)
        yield server


def readiness(url):
    reply = Browser(url).get("/ready")
    assert reply.status == (200 if reply.json()["ready"] else 503)
    return reply.json()


def become_ready(url):
    eventually(lambda: readiness(url)["ready"])


@contextmanager
def stopped(service):
    service.stop()
    try:
        yield
    finally:
        service.start()
        connection.close()


@contextmanager
def timed(what):
    started = time.monotonic()
    yield
    print(f"{what}: {time.monotonic() - started:.1f} s")


class Agents:
    """Play until the block ends or their server goes, and try again after a refusal."""

    def __init__(self, url, token, count=16):
        self.acknowledged, self.refusals, self._over = [], [], False
        self._pool = ThreadPoolExecutor(count)
        connected = [Agent(url, token) for _ in range(count)]  # All, before any fault.
        self._playing = [self._pool.submit(self._play, agent) for agent in connected]

    def _play(self, agent):
        with suppress(ConnectionClosed), agent:
            while not self._over:
                try:
                    self.acknowledged.append(agent.play())
                except RefusedError as refusal:
                    self.refusals.append(str(refusal))
                    time.sleep(0.2)

    def __enter__(self):
        return self

    def __exit__(self, *details):
        self._over = True
        self._pool.shutdown()
        for each in self._playing:
            each.result()

    def wait_for_more(self, count):
        wanted = len(self.acknowledged) + count
        eventually(lambda: len(self.acknowledged) >= wanted)

    def check_each_is_stored_once(self):
        connection.close()
        stored = [str(pk) for pk in Decision.objects.values_list("episode", flat=True)]
        print(f"Decisions acknowledged: {len(self.acknowledged)}; stored: {len(stored)}")
        assert len(stored) == len(set(stored))
        assert set(self.acknowledged) <= set(stored)


def simulate(owner, *, speed=10, steps=60, preset="classic", **fields):
    player, changes = play.heuristic("random"), {"steps": steps}
    return play.start(
        player=player, owner=owner, preset=preset, changes=changes, seed=7, speed=speed, **fields
    )


def reach(simulation, step):
    eventually(Simulation.objects.filter(pk=simulation.pk, step__gte=step).exists)


def check_undisturbed(simulation):
    """Its posts, citations, reviews and result are those of the engine playing alone."""
    eventually(Simulation.objects.finished().filter(pk=simulation.pk).exists, 120)
    simulation.refresh_from_db()
    detector = engine.DETECTORS[simulation.player.name]()
    alone = engine.play(engine.Episode(simulation.rules, simulation.seed), detector)
    updates = list(simulation.updates.order_by("number"))
    assert [each.number for each in updates] == list(range(1, simulation.latest + 1))
    stored = engine.Events.join([events for each in updates if (events := each.events)])
    assert stored.to_bytes() == engine.Events.join(alone.events).to_bytes()
    assert [review.turn for review in simulation.reviews.all()] == alone.turns
    assert simulation.reward == alone.result.reward


def watch_to_the_end(socket):
    seen = [json.loads(socket.recv(90))]
    while seen[-1]["status"] != "finished":
        seen.append(json.loads(socket.recv(90)))
    assert [each["number"] for each in seen] == list(range(1, len(seen) + 1))
    return seen
