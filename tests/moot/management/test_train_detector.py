import json
import sys

import pytest
from django.core.management import CommandError, call_command

from simulation.engine.learning.examples import episodes, examples
from simulation.engine.learning.weights import SHIPPED, read_weights
from tests.moot.management.test_simulate import simulate

pytestmark = pytest.mark.django_db
LEARNED = ("--preset", "crowd", "--detector", "learned", "--metadata-only")


def f1(folder):
    return json.loads((folder / "ep_0000/metadata.json").read_text())["f1"]


@pytest.mark.slow
@pytest.mark.either_mode
def test_new_weights_are_trained_and_played(tmp_path):
    call_command("train_detector", "--out", path := tmp_path / "w.json", "--episodes", "26")
    assert read_weights(path).calibration != (1, 0)
    simulate(tmp_path / "new", *LEARNED, "--weights", path)
    assert f1(tmp_path / "new") >= 0.6


def test_simulate_plays_the_weights_given_and_does_not_mix_them(tmp_path):
    timid = read_weights(SHIPPED).model_copy(update={"output_bias": -1000})
    (path := tmp_path / "timid.json").write_text(timid.model_dump_json())
    simulate(tmp_path / "shipped", *LEARNED)
    simulate(tmp_path / "timid", *LEARNED, "--weights", path)
    assert f1(tmp_path / "shipped") > f1(tmp_path / "timid") == 0
    with pytest.raises(CommandError, match="differs in its settings"):
        simulate(tmp_path / "shipped", *LEARNED, "--weights", path)
    with pytest.raises(CommandError, match="--weights needs --detector learned"):
        simulate(tmp_path / "other", "--weights", path)
    with pytest.raises(CommandError, match=r"none\.json cannot be read"):
        simulate(tmp_path / "other", *LEARNED, "--weights", tmp_path / "none.json")


def test_a_tactic_that_is_left_out_is_open_to_no_campaign():
    some = list(episodes(range(60), ["BURST", "SPREAD", "COVER"]))
    assert {name for each in some for name in each.campaign.tactics} == {"BURST", "SPREAD", "COVER"}


def test_with_no_campaign_nobody_is_labelled_guilty():
    quiet = next(each for each in episodes(range(20)) if not each.parameters.amplified_chance)
    found = examples(quiet)
    assert len(found.rows) == len(found.guilty) > found.guilty.sum() == 0


@pytest.mark.parametrize(
    ("arguments", "fault"),
    [
        (["--episodes", "1"], "--episodes must be"),
        (["--seed", "-1"], "--seed must be"),
        (["--without", "BURST"], "invalid choice"),
    ],
)
def test_bad_arguments_are_refused(tmp_path, arguments, fault):
    with pytest.raises(CommandError, match=fault):
        call_command("train_detector", "--out", tmp_path / "w.json", *arguments)


def test_a_missing_folder_or_extra_is_named_before_training(tmp_path, monkeypatch):
    with pytest.raises(CommandError, match="a folder that exists"):
        call_command("train_detector", "--out", tmp_path / "none/w.json")
    monkeypatch.delitem(sys.modules, "simulation.engine.learning.training")
    monkeypatch.setitem(sys.modules, "sklearn.exceptions", None)
    with pytest.raises(CommandError, match=r"\[train\]"):
        call_command("train_detector", "--out", tmp_path / "w.json")
