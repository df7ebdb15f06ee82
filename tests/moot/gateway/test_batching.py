import asyncio

import pytest
from django.db import connections

from moot.gateway.batching import Batcher
from moot.gateway.callers import identify
from moot.gateway.environments import AT_THE_ROOT
from moot.gateway.sessions import Pending
from precedents.search import index
from tests.support.cast import make_precedent


@pytest.mark.django_db(transaction=True)
def test_agents_play_on_while_one_waits_for_its_library_to_be_indexed(public, policy, settings):
    settings.MOOT_ANONYMOUS_AGENTS = "yes"
    searcher, other = (AT_THE_ROOT.open(identify({"host": "localhost"})) for _ in range(2))
    precedent = make_precedent(policy, "otter")
    search = {"action_type": "retrieve_precedents", "query": "otter"}

    async def play():
        batcher = Batcher()
        await batcher.run(lambda: searcher.reset({}))
        with index._indexing[policy.pk]:
            waiting = asyncio.create_task(batcher.run(lambda: searcher.step(search)))
            await asyncio.sleep(0)  # So that it is first in the queue.
            begun = await asyncio.wait_for(batcher.run(lambda: other.reset({})), 30)
            assert not begun["done"]
            assert not waiting.done()
        found = await waiting
        await batcher.run(lambda: Pending(connections.close_all))
        return found["observation"]

    seen = asyncio.run(play())
    assert ([each.case_id for each in seen.precedents], seen.step_count) == ([precedent.key], 1)
