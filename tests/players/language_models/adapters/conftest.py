import pytest
from asgiref.sync import async_to_sync

from moderation.models import CaseSet
from moderation.rules.messages import LabelObservation
from players.agents import ModelSpec
from precedents.models import Policy
from research.evaluations import agents
from tests.players.language_models.adapters.replies import POLICY, POST, TWO


@pytest.fixture
def ask(db, model, monkeypatch, settings):
    """Has one agent label a post for each of the server's replies, and gives the last turn."""
    settings.MOOT_MODEL_TRIES = 2

    def turn(adapter, *replies, on=TWO, text=POST, posts=1, url=model.url, name="m", **chosen):
        monkeypatch.setenv("API_BASE_URL", url)
        labels, allowed = on
        case_set = CaseSet(task="label", policy=Policy(pk=0), labels=labels)
        case_set.allowed_labels, case_set.multi_label = allowed or [], allowed is None
        pairs = dict(pair.split("=") for pair in chosen.pop("map", "").split(";") if pair)
        sampling = {"temperature": 0, "max_tokens": 20}
        spec = ModelSpec(
            model=name, base_url=url, sampling=sampling, adapter=adapter, reply_map=pairs, **chosen
        )
        turn.agent = agents.for_model(agents.check(spec, case_set), case_set, "")
        model.script, model.usual = list(replies), replies[-1] if replies else None
        seen = LabelObservation(
            **{"episode_id": "1", "message": "", "step_count": 0, "policy_summary": POLICY},
            **{"content": text, "labels": labels, "post_metadata": {}},
            **{"precedents": [], "searches_left": 0},
        )

        async def play():
            try:
                return [await turn.agent.answer(seen) for _ in range(posts)]
            finally:
                await turn.agent.close()

        return async_to_sync(play)()[-1]

    return turn
