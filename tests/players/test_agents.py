import hashlib
import json
from importlib import import_module

import pytest
from django.apps import apps

from players.agents import (
    AnonymousSpec,
    BaselineSpec,
    DetectorSpec,
    ModelSpec,
    TokenSpec,
    agent,
    model_of,
    record_adjustments,
)
from players.models import Player

pytestmark = pytest.mark.django_db
MODEL = {"model": "m", "base_url": "http://m/v1", "sampling": {"temperature": 0.0, "max_tokens": 9}}
# As release 0.1.0 stored them.
STORED = [
    (ModelSpec, MODEL),
    (ModelSpec, {**MODEL, "prompt": "Flag."}),
    (ModelSpec, {**MODEL, "prompt": "Decide.", "precedents": False}),
    (ModelSpec, {**MODEL, "prompt": "Decide.", "precedents": True, "images": True}),
    (BaselineSpec, {"baseline": "random", "seed": 0}),
    (BaselineSpec, {"baseline": "majority", "answer": {"verdict": "ok"}}),
    (BaselineSpec, {"baseline": "nearest-precedent"}),
    (DetectorSpec, {"detector": "synchrony"}),
    (TokenSpec, {"owner": 1, "token": "bot"}),
    (AnonymousSpec, {"anonymous": True}),
]


def migrate():
    import_module("players.migrations.0004_player_source").store_sources(apps, None)


@pytest.mark.parametrize(("kind", "identity"), STORED)
def test_an_agent_from_before_the_upgrade_is_the_same_player(kind, identity):
    fingerprint = hashlib.sha256(json.dumps(identity, sort_keys=True).encode()).hexdigest()
    old = Player.objects.create(kind="agent", identity=identity, fingerprint=fingerprint)
    migrate()
    found = agent(name="again", spec=kind(**identity))
    assert (found, found.source) == (old, kind.source)
    assert json.dumps(kind(**identity).identity) == json.dumps(identity)


@pytest.mark.parametrize(
    ("kind", "identity", "source"),
    [
        ("human", {}, "account"),
        ("human", {"imported": "team", "name": "model"}, "import"),
        ("agent", {"imported": "team", "name": "gpt"}, "import"),
        ("human", {"imported": "team", "key_id": "erased"}, "import"),
        ("agent", {"owner": 1}, "token"),
    ],
)
def test_people_raters_and_the_erased_get_their_source(kind, identity, source):
    Player.objects.create(kind=kind, identity=identity)
    migrate()
    assert Player.objects.get().source == source


def test_an_adjusted_model_stays_the_same_agent():
    player = agent(name="m", spec=ModelSpec(**MODEL))
    record_adjustments(player, ["no temperature"])
    assert model_of(agent(name="m", spec=ModelSpec(**MODEL))).adjustments == ["no temperature"]


def test_only_a_model_has_a_models_specification():
    assert model_of(agent(name="random", spec=BaselineSpec(baseline="random", seed=0))) is None
