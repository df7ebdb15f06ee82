import json

import pytest

from players.people import tokens
from simulation.engine import Episode, preset
from simulation.live.slices import Slice
from simulation.models import Review, Simulation
from tests.simulation.engine.playing import ids
from tests.support.processes import eventually


def test_an_agent_that_knows_the_roles_scores_four(dial, ana):
    ask = dial(
        "/envs/infonet", Authorization=f"Bearer {tokens.issue(user=ana, name='bot', scope='play')}"
    )
    replies = [ask("reset", options={"task_id": "Classic", "seed": 5, "episode_index": 2})]
    flags = [
        {"account_id": a, "confidence": 1}
        for a in ids(Episode(preset("classic"), 7), "propagandist")
    ]
    while not replies[-1]["done"]:
        replies.append(ask("step", reasoning="Known.", flags=[*flags, {"account_id": 99}]))
    seen = [reply["observation"] for reply in replies]
    assert [reply["reward"] for reply in replies] == [0.0, 4, *[0] * 29]
    assert [each["step"] for each in seen] == [*range(5, 151, 5), 150]
    assert [each["score"] for each in seen] == [None] * 30 + [1]
    assert {event["step"] for event in seen[1]["events"]} <= set(range(6, 11))
    events = [event for each in seen for event in each["events"]]
    assert len(events) == sum(a["posts"] + a["citations_made"] for a in seen[-1]["accounts"])
    stored = Simulation.objects.get(pk=seen[0]["episode_id"])
    assert (stored.owner, stored.player.name, stored.reward, stored.seed) == (ana, "ana/bot", 4, 7)
    assert ask("state") == {
        "episode_id": str(stored.pk),
        "step_count": 30,
        "done": True,
        "task": "classic",
        "step": 150,
    }
    assert "Call reset" in ask("step")["message"]


def test_an_agent_meets_the_evasive_campaign(dial):
    ask = dial("/envs/infonet")
    ask("reset", seed=7, evasive=True, parameters={"steps": 10})
    ask("step", flags=[{"account_id": ids(Episode(preset("classic"), 7), "amplifier")[0]}])
    last, stored = ask("step")["observation"], Simulation.objects.get()
    assert last["breakdown"]["reach"] == stored.reach > 0
    assert [move["action"] for move in stored.reveal.moves] == ["SPREAD"]


def test_errors_cost_no_step_and_the_seed_stays_secret(dial):
    ask = dial("/envs/infonet")
    assert "Call reset first" in ask("step")["message"]
    assert "classic, crowd, city" in ask("reset", task_id="easy")["message"]
    assert "limit here is 10,000" in ask("reset", parameters={"accounts": 10**5})["message"]
    replies = [ask("reset", task_id="crowd")]
    for action, cause in [
        ({"flags": [{"account_id": 200}]}, "Accounts are 0 to 199"),
        ({"flags": [{"account_id": 1, "confidence": 2}]}, "flags.0.confidence"),
        ({"reasoning": "\0"}, "null character"),
        ({"flag": []}, "The fields are: reasoning, flags"),
    ]:
        assert cause in ask("step", **action)["message"]
    replies += [ask("step"), ask("state")]
    assert replies[-1]["step_count"] == 1
    assert str(Simulation.objects.get().seed) not in json.dumps(replies)
    assert "reward" not in replies[1]["observation"]

    ask("reset")
    ask.socket.close()
    eventually(lambda: Simulation.objects.filter(status="abandoned").count() == 2)


@pytest.fixture
def post(call):
    return lambda route, **body: call(f"/envs/infonet/{route}", body).json()


def test_over_http(post):
    episode = post("reset", seed=1, parameters={"steps": 7})["episode_id"]
    replies = [post("step", episode_id=episode, action={}) for _ in range(2)]
    assert [(r["observation"]["step"], r["done"]) for r in replies] == [(7, False), (7, True)]
    assert Simulation.objects.get().reward == pytest.approx(sum(r["reward"] for r in replies))


def test_a_repeated_request_gets_its_first_result_and_answers_no_other_review(post):
    def step(episode, number):
        action = {"flags": [{"account_id": number}]}
        return post("step", episode_id=episode, action=action, request_id=f"r{number}")

    for seed in (1, 2):  # An id belongs to its episode.
        episode, firsts = post("reset", seed=seed, parameters={"steps": 15})["episode_id"], []
        for number in range(3):
            firsts.append(step(episode, number))
            assert step(episode, number) == firsts[-1]
            assert Review.objects.filter(simulation=episode).count() == number + 1
        assert [each["done"] for each in firsts] == [False, False, True]
        assert [step(episode, number) for number in range(3)] == firsts
        assert "Call reset" in step(episode, 3)["message"]


@pytest.mark.parametrize("moment", ["__init__", "store"])
def test_a_repeat_that_overtakes_its_original_shares_its_result(post, monkeypatch, moment):
    body = {"episode_id": post("reset")["episode_id"], "action": {}, "request_id": "same"}
    original, repeats = getattr(Slice, moment), []

    def overtaken(*arguments, **options):
        monkeypatch.setattr(Slice, moment, original)
        repeats.append(post("step", **body))
        return original(*arguments, **options)

    monkeypatch.setattr(Slice, moment, overtaken)
    assert [post("step", **body)] == repeats
    assert Review.objects.count() == 1
