"""The time from a stored step to its arrival at each of 50 viewers of a real server.

With --deployed, Moot is on PostgreSQL and Redis.
"""

import asyncio
import json
import sys
import time
from contextlib import AsyncExitStack, nullcontext
from typing import Any

import numpy as np
from websockets.asyncio.client import ClientConnection, connect
from websockets.typing import Origin

from benchmarks.support import scratch
from tests.support import usage

_DEPLOYED = "--deployed" in sys.argv
scratch.set_up(deployed=_DEPLOYED)


from players.models import User
from simulation.live import play
from tests.support.clients import Browser

_VIEWERS, _STEPS_A_SECOND = 50, 5
_LONGEST_SECONDS = 300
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


async def _play_before_viewers(browser: Browser, simulation: Any) -> list[_Arrivals]:
    server, headers = browser.url, browser.headers
    url = f"{server.replace('http', 'ws', 1)}{simulation.get_absolute_url()}stream"
    async with AsyncExitStack() as stack, asyncio.timeout(_LONGEST_SECONDS):
        viewers = [
            await stack.enter_async_context(
                connect(url, origin=Origin(server), additional_headers=headers, proxy=None)
            )
            for _ in range(_VIEWERS)
        ]
        watching = asyncio.gather(*map(_watch, viewers))
        await asyncio.to_thread(browser.control, simulation, do="play")
        return await watching


def _measure(browser: Browser, user: User) -> None:
    for name in ("crowd", "city"):
        simulation = play.start(
            player=play.heuristic("synchrony"),
            owner=user,
            preset=name,
            seed=0,
            speed=_STEPS_A_SECOND,
            status="paused",
        )
        viewers = asyncio.run(_play_before_viewers(browser, simulation))
        numbers = list(simulation.updates.order_by("number").values_list("number", flat=True))
        whole = sum([number for number, _ in arrivals] == numbers for arrivals in viewers)
        steps = simulation.updates.exclude(packed_events=None).values_list("number", "stored_at")
        stored = {number: moment.timestamp() for number, moment in steps}
        delays = [at - stored[n] for arrivals in viewers for n, at in arrivals if n in stored]
        middle, high, highest = np.percentile(delays, [50, 95, 100]) * 1000
        pace = (len(stored) - 1) / (max(stored.values()) - min(stored.values()))
        print(
            f"{name}: 95th percentile {high:.0f} ms (target at most 100), median "
            f"{middle:.0f}, longest {highest:.0f}; {pace:.1f} steps a second; {whole} of "
            f"{_VIEWERS} viewers got all {len(numbers)} updates once and in order; {usage.load()}",
            flush=True,
        )


def main() -> None:
    with scratch.serving() as server, scratch.working() if _DEPLOYED else nullcontext():
        user = User.objects.create_user("ana")
        _measure(Browser(server, user), user)


if __name__ == "__main__":
    main()
