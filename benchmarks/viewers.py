"""The time from a stored step to its arrival at each of 50 viewers of a real server."""

import asyncio
import json
import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import AsyncExitStack, contextmanager
from typing import Any
from urllib.parse import urlencode
from urllib.request import Request, urlopen

import numpy as np
from websockets.asyncio.client import ClientConnection, connect
from websockets.typing import Origin

from benchmarks import scratch, usage

scratch.set_up()

from django.conf import settings
from django.test import Client
from django.urls import reverse

from players.models import User
from simulation import play

_VIEWERS, _STEPS_A_SECOND = 50, 5
_LONGEST_SECONDS = 300
_CSRF = "a" * 32
_Arrivals = list[tuple[int, float]]  # Each update's number and time.


async def _watch(viewer: ClientConnection) -> _Arrivals:
    arrivals = []
    while True:
        frame = await viewer.recv(decode=False)
        # Only its head is parsed: 50 browsers would not do their parsing on the server's cores.
        head = json.loads(frame[: frame.index(b',"reviews"')] + b"}")
        arrivals.append((head["number"], time.time()))
        if head["status"] == "finished":
            return arrivals


async def _play_before_viewers(server: str, pk: Any, session: str) -> list[_Arrivals]:
    headers = {"Cookie": f"moot_session={session}; moot_csrf={_CSRF}", "X-CSRFToken": _CSRF}
    url = f"{server.replace('http', 'ws', 1)}/simulations/{pk}/stream"
    async with AsyncExitStack() as stack, asyncio.timeout(_LONGEST_SECONDS):
        viewers = [
            await stack.enter_async_context(
                connect(url, origin=Origin(server), additional_headers=headers, proxy=None)
            )
            for _ in range(_VIEWERS)
        ]
        watching = asyncio.gather(*map(_watch, viewers))
        control = server + reverse("simulation-control", args=[pk])
        press_play = Request(control, urlencode({"do": "play"}).encode(), headers)
        await asyncio.to_thread(lambda: urlopen(press_play).close())
        return await watching


def _measure(where: str, server: str, user: User, session: str) -> None:
    for name in ("crowd", "city"):
        simulation = play.start(
            player=play.heuristic("synchrony"),
            owner=user,
            preset=name,
            seed=0,
            speed=_STEPS_A_SECOND,
            status="paused",
        )
        viewers = asyncio.run(_play_before_viewers(server, simulation.pk, session))
        numbers = list(simulation.updates.order_by("number").values_list("number", flat=True))
        whole = sum([number for number, _ in arrivals] == numbers for arrivals in viewers)
        steps = simulation.updates.exclude(packed_events=None).values_list("number", "stored_at")
        stored = {number: moment.timestamp() for number, moment in steps}
        delays = [at - stored[n] for arrivals in viewers for n, at in arrivals if n in stored]
        middle, high, highest = np.percentile(delays, [50, 95, 100]) * 1000
        pace = (len(stored) - 1) / (max(stored.values()) - min(stored.values()))
        print(
            f"{name}, {where}: 95th percentile {high:.0f} ms (target at most 100), median "
            f"{middle:.0f}, longest {highest:.0f}; {pace:.1f} steps a second; {whole} of "
            f"{_VIEWERS} viewers got all {len(numbers)} updates once and in order; {usage.load()}",
            flush=True,
        )


@contextmanager
def _started(command: list[str], **environment: str) -> Iterator[None]:
    options: dict[str, Any] = {"env": os.environ | environment, "stdout": subprocess.DEVNULL}
    with subprocess.Popen(command, **options) as process:
        try:
            yield
        finally:
            process.terminate()


@contextmanager
def _serving_on_redis(redis: str) -> Iterator[str]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = str(probe.getsockname()[1])
    url, folder = f"redis://127.0.0.1:{port}", str(settings.MOOT_DATA_DIR)
    with (
        _started([redis, "--bind", "127.0.0.1", "--port", port, "--save", "", "--dir", folder]),
        _started([sys.executable, "-m", "moot", "worker"], REDIS_URL=url),
        scratch.serving(REDIS_URL=url) as server,
    ):
        yield server


def main() -> None:
    user, client = User.objects.create_user("ana"), Client()
    client.force_login(user, backend="django.contrib.auth.backends.ModelBackend")
    session = client.cookies["moot_session"].value
    with scratch.serving() as server:
        _measure("embedded", server, user, session)
    if redis := shutil.which("redis-server"):
        with _serving_on_redis(redis) as server:
            _measure("on Redis", server, user, session)
    else:
        print("redis-server is not installed, so Redis was not measured.")


if __name__ == "__main__":
    main()
