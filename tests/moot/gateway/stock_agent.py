"""Run by test_stock_clients in an environment that has OpenEnv and no Django."""

import asyncio
import json
import sys

from openenv.core import GenericEnvClient

from moot.client import Flag, InfoNetAction, InfoNetClient, TriageAction, TriageClient

host = sys.argv[1]
SEARCH = {"action_type": "retrieve_precedents", "query": "vermin"}
VERDICT = {"action_type": "remove_content", "reason": "It dehumanises."}
seen = {}

with GenericEnvClient(base_url=host).sync() as env:
    env.reset(options={"task_id": "easy"})
    seen["sync"] = [env.step(SEARCH).reward, env.step(VERDICT).reward, env.state()["step_count"]]
    try:
        env.step(VERDICT)
    except RuntimeError as error:
        seen["late"] = str(error)

with GenericEnvClient(base_url=host.replace("moot_", "wrong_")).sync() as env:
    try:
        env.reset()
    except RuntimeError as error:
        seen["refused"] = str(error)


async def play():
    async with GenericEnvClient(base_url=f"{host}/envs/review") as env:
        await env.reset(seed=3)
        result = await env.step(VERDICT)
        seen["async"] = [result.reward, result.done]
    async with TriageClient(base_url=f"{host}/envs/triage") as env:
        await env.reset(task="medium")
        result = await env.step(TriageAction(decision="block", category="scam", severity="low"))
        seen["typed"] = [result.observation.score, (await env.state()).sample_id]
    async with InfoNetClient(base_url=f"{host}/envs/infonet") as env:
        result = await env.reset(task_id="crowd", parameters={"propagandists": 0})
        while not result.done:
            result = await env.step(InfoNetAction(flags=[Flag(account_id=0)]))
        last, state = result.observation, await env.state()
        seen["infonet"] = [last.step_count, last.accounts[0].status, state.done, state.task]


asyncio.run(play())
print(json.dumps(seen))
