"""An evasive campaign is the same one by every way in, and its reach shows once it has ended."""

import json

import pytest
from django.core.management import CommandError, call_command

from simulation.engine import DETECTORS, TACTICS, Episode, play, preset
from simulation.live.forms import StartForm
from simulation.models import Simulation
from tests.simulation.conftest import frames, unzipped, work
from tests.support.model_server import says

FIELDS = {"preset": "classic", "detector": "most-cited", "seed": 7, "adversary": "evasive"}


@pytest.fixture(scope="module")
def expected():
    return play(Episode(preset("classic"), 7, tactics=TACTICS), DETECTORS["most-cited"]())


def started(user, **fields):
    form = StartForm(FIELDS | fields, user)
    assert not form.errors
    return form.start(speed=0)


def test_a_moderator_starts_it_and_the_replay_marks_its_changes(ana, signed_in, expected):
    client = signed_in(ana)
    assert "An evasive campaign" in client.get("/simulations/").text
    path = client.post("/simulations/", FIELDS).url
    early = work(Simulation.objects.get(), slices=40)
    assert (early.step, early.reach) == (40, None)
    assert not any("reveal" in frame for frame in frames(early))
    Simulation.objects.update(speed=0)
    moves = frames(work(early))[-1]["reveal"]["moves"]
    assert [move["action"] for move in moves] == [move["action"] for move in expected.moves]
    first = next(move for move in moves if move.get("is_change"))
    assert (first["step"], first["tactic"]) == (33, TACTICS[first["action"]].meaning)

    reach = expected.result.reach
    assert f"with a reach of {reach} citations" in client.get(f"{path}result/").text
    listed = client.get("/simulations/").text
    assert "against <bdi>evasive</bdi>" in listed
    assert f">{reach}</td>" in listed
    metadata = json.loads(unzipped(client.get(f"{path}episode.zip"))["ep_0000/metadata.json"])
    assert (metadata["adversary"], metadata["reach"]) == ("evasive", reach)


def test_another_detector_on_its_seed_meets_the_same_adversary(ana, signed_in):
    done, usual = work(started(ana)), started(ana, adversary="rule")
    signed_in(ana).post(f"{done.get_absolute_url()}again/", {"detector": "wait"})
    again = Simulation.objects.get(player__name="wait")
    assert again.evades
    assert again.world == done.world != usual.world


def test_a_batch_evades(rhea, signed_in, expected):
    client = signed_in(rhea)
    path = client.post("/simulations/batches/", FIELDS | {"episodes": 1}).url
    work(Simulation.objects.get())
    assert f"<dt>Reach</dt><dd>{expected.result.reach}</dd>" in client.get(path).text
    assert "against <bdi>evasive</bdi>" in client.get("/simulations/batches/").text


def test_the_command_evades_and_keeps_other_adversaries_out(db, tmp_path, capsys, expected):
    command = ["simulate", "--out", str(tmp_path), "--seed", "7", "--metadata-only"]
    call_command(*command, "--adversary", "evasive")
    assert f"reach {expected.result.reach:.1f}." in capsys.readouterr().out
    with pytest.raises(CommandError, match="differs in its adversary"):
        call_command(*command)


def test_the_command_claims_no_mean_reach_if_an_episode_has_none(db, tmp_path, capsys):
    command = ["simulate", "--out", str(tmp_path), "--param", "steps=5", "--metadata-only"]
    call_command(*command)
    metadata = json.loads((path := tmp_path / "ep_0000/metadata.json").read_text())
    del metadata["reach"]
    path.write_text(json.dumps(metadata))
    capsys.readouterr()
    call_command(*command, "--episodes", "2")
    assert ", reach" not in capsys.readouterr().out


def test_a_model_has_the_same_moves(rhea, endpoint, model):
    model.usual = says('{"action": "cover", "reasoning": "Blend in."}')
    done = work(started(rhea, adversary="model", model="small", param="steps=40"))
    moves = frames(done)[-1]["reveal"]["moves"]
    assert [(move["action"], move["is_change"]) for move in moves[:2]] == [
        ("COVER", True),
        ("COVER", False),
    ]
    last = model.requests[-1]
    schema = last["response_format"]["json_schema"]["schema"]
    assert schema["properties"]["action"]["enum"][4:] == ["BURST", "SPREAD", "STAGGER", "COVER"]
    assert "Used for 5 steps, with 0." in last["messages"][0]["content"]
