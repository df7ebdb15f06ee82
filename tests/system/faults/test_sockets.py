import asyncio
import ctypes
import json
import socket
import struct
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import pytest
from django.db import connections, transaction
from websockets.asyncio.client import connect

from moderation import runs
from moderation.models import Decision, Episode
from tests.support import cast
from tests.support.clients import VERDICT, Agent, Browser
from tests.support.processes import eventually
from tests.support.usage import resident_bytes
from tests.system.faults.conftest import check_undisturbed, simulate, watch_to_the_end


def test_sockets_that_idle_for_a_minute_go_on(token, moot, ana):
    browser, simulation = Browser(moot.url, ana), simulate(ana, steps=10, status="paused")
    # With no pings from the clients, as from a browser.
    with (
        Agent(moot.url, token, ping_interval=None) as agent,
        browser.watch(simulation, ping_interval=None) as viewer,
    ):
        agent.ask("reset")
        time.sleep(65)
        assert agent.ask("step", action_type="escalate", reason="Unsure.")["done"]
        browser.control(simulation, do="play")
        watch_to_the_end(viewer)


def drop_every_packet(plain):
    """As if its machine had been switched off. The filter's one instruction is `return 0`."""
    program, so_attach_filter = ctypes.create_string_buffer(struct.pack("HBBI", 6, 0, 0, 0)), 26
    plain.setsockopt(
        socket.SOL_SOCKET, so_attach_filter, struct.pack("HP", 1, ctypes.addressof(program))
    )


@pytest.mark.skipif(sys.platform != "linux", reason="needs a socket filter")
@pytest.mark.either_mode
def test_an_agent_that_thinks_keeps_its_socket_and_one_that_has_vanished_does_not(token, moot):
    async def think():
        url, headers = f"{moot.url.replace('http', 'ws')}/ws", {"Authorization": f"Bearer {token}"}
        async with connect(url, additional_headers=headers, proxy=None) as thinker:
            await thinker.send(json.dumps({"type": "reset"}))
            await thinker.recv()
            with Agent(moot.url, token, ping_interval=None, close_timeout=0) as vanished:
                its = Episode.objects.filter(pk=vanished.ask("reset")["observation"]["episode_id"])
                drop_every_packet(vanished.socket.socket)
                began = time.monotonic()
                # This holds up the loop, so no ping is answered, as with the stock client.
                with ThreadPoolExecutor(1) as pool:
                    pool.submit(eventually, its.filter(status="abandoned").exists, 120).result()
                    pool.submit(connections.close_all)
            print(f"The vanished agent was let go after {time.monotonic() - began:.0f} s")
            action = {"action_type": "escalate", "reason": "Unsure."}
            await thinker.send(json.dumps({"type": "step", "data": action}))
            return json.loads(await thinker.recv())["data"]

    assert asyncio.run(think())["done"]


def test_viewers_that_stop_reading_hold_up_nobody(moot, ana, case):
    browser = Browser(moot.url, ana)
    simulation = simulate(ana, preset="city", steps=100, speed=0, status="paused")

    def stall():
        address = urlsplit(moot.url)
        plain = socket.socket()
        plain.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        plain.connect((address.hostname, address.port))
        return browser.watch(simulation, sock=plain, max_queue=0, ping_interval=None)

    with stall() as slow, browser.watch(simulation) as quick:
        browser.control(simulation, do="play")
        seen = watch_to_the_end(quick)
        assert watch_to_the_end(slow) == seen
    check_undisturbed(simulation)

    before, stalled = resident_bytes(moot), [stall() for _ in range(10)]
    try:
        with browser.watch(simulation) as quick:
            watch_to_the_end(quick)
        time.sleep(3)
        grown = (resident_bytes(moot) - before) / 1e6
        assert browser.post(cast.begin(ana, case).get_absolute_url(), VERDICT).status == 302
    finally:
        for each in stalled:
            each.close_socket()
    owed = 10 * sum(len(json.dumps(each, separators=",:")) for each in seen) / 1e6
    print(f"Ten stalled viewers were owed {owed:.0f} MB; the server grew by {grown:.0f} MB")
    assert grown < owed / 2


def test_an_agent_that_arrives_while_the_gateway_is_held_up_gets_in(token, moot):
    with Agent(moot.url, token) as first, ThreadPoolExecutor() as pool:
        first.play()
        with transaction.atomic():
            runs.lock(Decision.objects.get().player_id)
            playing = [pool.submit(first.play)]
            time.sleep(1)
            second = Agent(moot.url, token)
            playing.append(pool.submit(second.play))
            time.sleep(6)
            assert not any(each.done() for each in playing)
        with second:
            assert all(each.result() for each in playing)
