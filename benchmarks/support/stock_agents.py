"""The load for `benchmarks.gateway`: stock clients that play reset, search, verdict.

Each line that it reads is a round: an address, the number of agents, how many more are slow, and
the seconds. It answers with the episodes of all, and the episodes a second of those not slow.
"""

import asyncio
import sys
import time

from openenv.core import GenericEnvClient

_QUERIES = ["coded hate migrants", "satire taken as fact", "legal threat appeal", "fake cure"]
_VERDICT = {"action_type": "escalate", "reason": "A legal threat.", "clause": "escalation"}


async def _agent(url: str, number: int, until: float, think: float = 0) -> int:
    episodes = 0
    async with GenericEnvClient(base_url=url) as env:
        while time.perf_counter() < until:
            await env.reset(task_id="medium", episode_index=number + episodes)
            await env.step({"action_type": "retrieve_precedents", "query": _QUERIES[episodes % 4]})
            if think:
                await asyncio.sleep(think)
            assert (await env.step(_VERDICT)).done
            episodes += 1
    return episodes


async def _play(url: str, agents: int, slow: int, seconds: int) -> tuple[int, float]:
    started = time.perf_counter()
    thinkers = [asyncio.create_task(_agent(url, n, started + 1, seconds)) for n in range(slow)]
    counts = await asyncio.gather(*(_agent(url, n, started + seconds) for n in range(agents)))
    assert all(counts), "An agent finished no episode."
    rate = sum(counts) / (time.perf_counter() - started)
    return sum(counts) + sum(await asyncio.gather(*thinkers)), rate


if __name__ == "__main__":
    for line in sys.stdin:
        url, *numbers = line.split()
        print(*asyncio.run(_play(url, *map(int, numbers))), flush=True)
