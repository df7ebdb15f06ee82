"""The load for `benchmarks.gateway`: stock clients that play reset, search, verdict."""

import asyncio
import sys
import time
from statistics import median

from openenv.core import GenericEnvClient

_QUERIES = ["coded hate migrants", "satire taken as fact", "legal threat appeal", "fake cure"]
_VERDICT = {"action_type": "escalate", "reason": "A legal threat.", "clause": "escalation"}
_SECONDS, _ROUNDS = 4, 5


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


async def _play(url: str, agents: int, seconds: float = _SECONDS) -> tuple[int, float]:
    started = time.perf_counter()
    counts = await asyncio.gather(*(_agent(url, n, started + seconds) for n in range(agents)))
    assert all(counts), "An agent finished no episode."
    return sum(counts), sum(counts) / (time.perf_counter() - started)


async def _main(moot: str, reference: str) -> None:
    await _play(reference, 16, 1)
    played, _ = await _play(moot, 16, 1)
    pairs = []
    for _ in range(_ROUNDS):  # In turn, so that the machine's noise falls on both alike.
        _, theirs = await _play(reference, 16)
        count, ours = await _play(moot, 16)
        played += count
        pairs.append((ours, theirs))
    ratios = sorted(ours / theirs for ours, theirs in pairs)
    ours, theirs = (median(rates) for rates in zip(*pairs, strict=True))
    print(f"16 agents: Moot {ours:.0f} episodes a second, the reference {theirs:.0f}")
    print(f"Ratio: median {median(ratios):.2f}, from {ratios[0]:.2f} to {ratios[-1]:.2f}")

    slow = asyncio.create_task(_agent(moot, 0, time.perf_counter() + 1, think=_SECONDS))
    count, rate = await _play(moot, 16)
    played += count + await slow
    print(f"16 agents beside one that takes {_SECONDS} s a step: {rate:.0f} episodes a second")
    count, rate = await _play(moot, 256)
    print(f"256 agents, no error: {rate:.0f} episodes a second")
    print(f"Decisions acknowledged: {played + count:,}")


if __name__ == "__main__":
    asyncio.run(_main(*sys.argv[1:]))
