import json
import subprocess
import sys
from statistics import fmean

import pytest

from simulation.engine import DETECTORS, ROLES, TACTICS, Episode, play, preset
from simulation.engine.learning.weights import SHIPPED, WeightsError, read_weights


def records(seeds, tactics, **changes):
    episodes = (Episode(preset("crowd", **changes), seed, tactics=tactics) for seed in seeds)
    return [play(each, DETECTORS["learned"](), history=False) for each in episodes]


@pytest.mark.parametrize(("tactics", "least"), [(["BURST"], 0.85), (TACTICS, 0.75)])
def test_the_weights_that_ship_find_a_campaign_and_know_how_often(tactics, least):
    played = records(range(1000, 1008), tactics)
    assert fmean(each.result.f1 for each in played) >= least
    flags = [(each, flag) for each in played for turn in each.turns for flag in turn.flags]
    right = fmean(ROLES[each.roles[flag["account_id"]]] == "propagandist" for each, flag in flags)
    assert fmean(flag["confidence"] for _, flag in flags) == pytest.approx(right, abs=0.1)


def test_fans_and_influencers_alone_are_seldom_flagged():
    played = records(range(1000, 1004), ["BURST"], amplified_chance=0)
    assert sum(len(turn.flags) for each in played for turn in each.turns) <= 3


def test_timing_is_less_often_the_reason_when_the_campaign_hides_it():
    def timing_over_repeats(tactic):
        (record,) = records([0], [tactic], accounts=1000, steps=100)
        reasoning = " ".join(turn.reasoning for turn in record.turns if turn.flags)
        return reasoning.count("arrive together") / reasoning.count("come back")

    assert timing_over_repeats("STAGGER") < 0.6 < timing_over_repeats("WIDEN")


@pytest.mark.parametrize(
    "changes",
    [
        {"accounts": 2, "propagandists": 1, "amplifiers": 0, "steps": 1},
        {"persona_rates": [0] * 5, "propagandist_chance": 0, "steps": 10},
        {"max_flags": 50, "flag_lasts": "end", "review_every": 1, "steps": 40},
    ],
)
@pytest.mark.filterwarnings("error")
def test_it_plays_a_network_unlike_any_that_it_was_trained_on(changes):
    record = play(Episode(preset("classic", **changes), 0), DETECTORS["learned"]())
    assert all(turn.reasoning and "nan" not in turn.reasoning for turn in record.turns)


def test_playing_needs_no_scikit_learn():
    script = (
        "import sys; sys.modules['sklearn'] = None; from simulation.engine import *;"
        "play(Episode(preset('classic', steps=5), 0), DETECTORS['learned']())"
    )
    subprocess.run([sys.executable, "-c", script], check=True, cwd=SHIPPED.parents[3])


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        ({"features": ["posts"]}, "other features"),
        ({"output": [1]}, "sizes do not match"),
        ({"output_bias": float("nan")}, "output_bias: Input should be a finite number"),
        ({"hidden": None}, "hidden: "),
    ],
)
def test_faulty_weights_are_named(tmp_path, change, fault):
    (path := tmp_path / "w.json").write_text(json.dumps(json.loads(SHIPPED.read_text()) | change))
    with pytest.raises(WeightsError, match=fault):
        read_weights(path)
