import gc
import inspect
import json

import pytest

from moderation.models import Decision, Episode, Run
from moot.gateway.environments import BASE_PATHS
from moot.rollouts.environments import environment_factory
from moot.rollouts.rollout import OVER
from players.models import Token
from players.people import tokens
from simulation import engine
from simulation.models import Simulation
from tests.simulation.engine.playing import ids
from tests.support import cast
from tests.support.services import free_port

SHORT = {"steps": 20}


@pytest.fixture
def token(ana):
    return tokens.issue(user=ana, name="grpo", scope="play")


@pytest.fixture
def make(server, token):
    return lambda name, **reset: environment_factory(
        f"{server}/envs/{name}", token=token, **reset
    )()


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("review", ["decide", "search"]),
        ("triage", ["decide"]),
        ("label", ["decide", "search"]),
        ("infonet", ["flag"]),
    ],
)
def test_trl_finds_only_the_tools_and_each_argument_is_described(name, expected):
    environment = environment_factory(f"http://localhost/envs/{name}/")()
    methods = dict(inspect.getmembers(type(environment), inspect.isfunction))
    public = {each for each in methods if not each.startswith("_")}
    assert public == {"reset", "get_reward", *expected}
    for tool in (getattr(environment, each) for each in expected):
        for argument in inspect.signature(tool).parameters.values():
            assert f"    {argument.name}: " in inspect.getdoc(tool)
            assert argument.annotation is not argument.empty


@pytest.mark.parametrize("base", BASE_PATHS)
def test_every_environment_of_the_gateway_takes_its_reset_arguments(base):
    names = BASE_PATHS[base].reset.model_fields.keys() - {"episode_id"}
    environment = environment_factory(f"http://localhost/{base}", **dict.fromkeys(names, 1))()
    assert type(environment).__name__.lower().startswith(BASE_PATHS[base].name)


def test_a_review_survives_bad_calls_and_earns_its_score(make, case):
    one, other = make("review", set="drill"), make("review", set="drill")
    row = {"prompt": object(), "self": 1, "case_id": case.key, "seed": None}
    opening = one.reset(**row)
    assert opening == other.reset(**row)
    assert "The rule on hate." in opening
    assert cast.REPORT["text"] in opening
    for bad in [
        {"action_type": "ban"},
        {"action_type": ["remove_content"]},
        {"action_type": "remove_content", "clause": "no such"},
        {"action_type": "remove_content", "reason": float("nan")},
        {"action_type": "remove_content", "reason": "\ud800"},
        {"action_type": "remove_content", "reason": "x" * 17_000_000},
    ]:
        assert one.decide(**bad).startswith("Refused: ")
    assert one.search(" ").startswith("Refused: ")
    found = json.loads(one.search("P-001"))
    assert ([each["case_id"] for each in found["precedents"]], found["steps_left"]) == (
        ["P-001"],
        7,
    )
    assert one.decide("remove_content", "hate", "It dehumanises.") == OVER
    assert one.decide("allow_content") == OVER
    assert one.get_reward() == Decision.objects.get().score == 0.9

    other.search("P-001")
    assert "P-001" not in other.search("prize")
    assert other.get_reward() == other.get_reward() == 0
    assert sorted(Episode.objects.values_list("status", flat=True)) == ["abandoned", "finished"]
    assert list(Run.objects.values_list("name", "player__name")) == [("training", "ana/grpo")]


def test_a_queue_is_played_a_message_a_call(make, triage_set):
    cast.make_queue(triage_set)
    queue = make("triage", set="inbox", task_id="hard")
    queue.reset(seed=0)
    keys = [cast.SAFE, cast.SAFE, cast.SCAM, cast.SCAM, cast.SPAM, cast.SPAM]
    *between, last = [queue.decide(**key) for key in keys]
    assert [json.loads(each)["content"][-2] for each in between] == list("23456")
    assert (last, queue.get_reward()) == (OVER, 1)
    queue.reset(seed=0)
    queue.decide(**cast.SAFE)
    assert queue.get_reward() == 0


def test_one_label_several_and_no_key(make, label_case, policy):
    unkeyed = cast.make_label_case(label_case.case_set, "", text="Nobody has labelled this.")
    cast.make_label_case(cast.make_multi_label_set(policy), "insult + spam")
    environment = make("label", set="tags")
    for row, answer, reward in [
        ({"case_id": label_case.key}, {"label": "nsfw"}, 1),
        ({"case_id": label_case.key}, {"label": 7}, 0),
        ({"case_id": label_case.key}, {}, 0),
        ({"case_id": unkeyed.key}, {"label": "fine"}, None),
        ({"set": "harms", "seed": 0}, {"labels": ["spam", "insult"]}, 1),
    ]:
        environment.reset(**row)
        environment.decide(**answer)
        assert environment.get_reward() == reward


def test_infonet_hides_rewards_and_scores_a_model_that_stops_early(make):
    network = make("infonet", parameters=SHORT)
    opening = network.reset(seed=7)
    assert "Flag propagandists only" in opening
    assert "JSON" not in opening
    for bad in (3, "3", [99], [-1], [{"id": 1}]):
        assert network.flag(bad).startswith("Refused: ")
    twin = engine.Episode(engine.preset("classic"), 7)
    assert network.flag(ids(twin, "propagandist")[:1]).startswith("Step 10 of 20.")
    assert network.get_reward() == pytest.approx(2 / 3)
    stored = Simulation.objects.get()
    assert (stored.is_open, stored.reviews.count()) == (False, 4)


def test_no_socket_outlasts_its_rollout(make, label_case):
    """The server has 20 places, and the trainer keeps every instance."""
    kept = [make("label", set="tags") for _ in range(21)]
    for ending in (lambda each: each.decide("fine"), lambda each: each.get_reward()):
        for environment in kept:
            environment.reset(seed=0)
            ending(environment)
    for environment in kept:
        with pytest.raises(ValueError, match="There is no case"):
            environment.reset(case_id="missing")
    dropped = make("label", set="tags")
    dropped.reset(seed=0)
    dropped.reset(seed=0)
    assert Episode.objects.filter(status="open").count() == 1
    del dropped
    gc.collect()
    assert not Episode.objects.filter(status="open").exists()


def test_a_failure_of_the_server_is_never_a_reward(make, label_case):
    environment = make("label", set="tags")
    environment.reset(seed=0)
    Token.objects.all().delete()
    with pytest.raises(ConnectionError, match="revoked"):
        environment.decide("NSFW")
    with pytest.raises(ConnectionError, match="revoked"):
        environment.get_reward()
    with pytest.raises(ConnectionError, match="revoked"):
        environment.reset(seed=0)


def test_a_token_in_the_url_plays(server, token, case):
    environment = environment_factory(server.replace("://", f"://agent:{token}@"), set="drill")()
    environment.reset(episode_index=0)
    environment.decide("escalate")
    assert Decision.objects.get().player.name == "ana/grpo"


def test_mistakes_in_setting_up_are_named():
    nobody = f"http://agent:hush-hush@127.0.0.1:{free_port()}/envs/label"
    with pytest.raises(ValueError, match="/envs/infonet"):
        environment_factory("http://localhost/envs/labels")
    with pytest.raises(ValueError, match="not both"):
        environment_factory(nobody, token="another")
    with pytest.raises(TypeError, match="slug is not a reset argument"):
        environment_factory(nobody, slug="team")
    with pytest.raises(ValueError, match="case_id, episode_index, seed"):
        environment_factory(nobody)().reset(prompt="")
    with pytest.raises(ConnectionError, match="Cannot connect") as raised:
        environment_factory(nobody)().reset(seed=0)
    assert "hush" not in str(raised.value)
