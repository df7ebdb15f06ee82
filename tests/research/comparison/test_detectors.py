"""People and detectors on the same seeds."""

import pytest

from players.agents import DetectorSpec, agent
from research.comparison.detectors import compare_detectors
from simulation.engine import PRESETS
from simulation.models import Simulation

PRESET, RULES = next(iter(PRESETS.items()))


def played(player, seed, f1, *, owner=None, **fields):
    return Simulation.objects.create(
        owner=owner or player.user,
        player=player,
        seed=seed,
        f1=f1,
        reward=10 * f1,
        preset=PRESET,
        parameters=RULES.model_dump(mode="json"),
        **{"world": "w", "status": "finished", **fields},
    )


@pytest.fixture
def synchrony(db):
    return agent(name="synchrony", spec=DetectorSpec(detector="synchrony"))


def test_differences_are_paired_by_seed(ana, rhea, synchrony, signed_in):
    for seed in range(12):
        played(ana.player, seed, seed / 20)
        last = played(synchrony, seed, seed / 20 + 0.25)
    played(synchrony, 99, 0)
    result = compare_detectors(rhea)
    (pair,) = result.worlds[0].pairs
    assert (pair.seeds, result.unshared) == (12, 1)
    assert pair.f1.interval == pytest.approx((-0.4175, -0.0111), abs=5e-5)
    assert pair.reward.mean == pytest.approx(-2.5)
    assert result.summary.startswith("ana is 0.25 behind synchrony in F1")
    assert last.get_absolute_url() in signed_in(rhea).get("/research/infonet/").text


def test_no_lead_is_claimed_while_the_interval_includes_zero(ana, rhea, synchrony):
    for seed in range(12):
        played(ana.player, seed, 0.5)
        played(synchrony, seed, 0.55)
    assert compare_detectors(rhea).summary.startswith(
        "ana cannot be told apart from synchrony in F1 (95% interval 0.24 behind to 0.16 ahead) on"
    )


def test_only_a_first_game_on_an_unknown_seed_counts(ana, ben, rhea, synchrony):
    played(synchrony, 1, 0.5, owner=ben)
    played(ana.player, 1, 0.2, seed_chosen=True)
    played(ana.player, 1, 1, seed_chosen=True)
    played(ben.player, 1, 1, seed_chosen=True)
    played(ana.player, 2, 0, status="abandoned")
    played(ana.player, 2, 1, seed_chosen=True)
    played(synchrony, 2, 0.5)
    played(rhea.player, 1, 0.9, world="another")
    result = compare_detectors(rhea)
    assert [(p.name, p.f1.mean) for p in result.worlds[0].players] == [
        ("ana", 0.2),
        ("synchrony", 0.5),
    ]
    assert (result.simulations, result.repeats, result.known_seeds, result.unshared) == (7, 1, 2, 2)
    assert result.worlds[0].pairs[0].f1.interval is None
    assert "they share 1 seed, and it takes 10" in result.summary
    assert compare_detectors(ana).worlds == []


def test_with_no_shared_seed_the_page_says_how_to_get_one(rhea, signed_in):
    page = signed_in(rhea).get("/research/infonet/").text
    assert "no two players have finished the same seed" in page
    assert "To share a seed" in page


def test_every_detector_is_shown_against_every_adversary(ana, rhea, synchrony, signed_in):
    evasive = {"world": "e", "evades": True}
    for seed in range(2):
        played(synchrony, seed, 0.8, reach=400)
    assert compare_detectors(rhea).networks == []
    for seed in range(2):
        played(synchrony, seed, 0.2 + seed / 5, reach=300 + 20 * seed, **evasive)
    assert compare_detectors(rhea).networks[0].same_seeds
    played(synchrony, 0, 1, reach=0, **evasive)  # A repeat.
    played(ana.player, 5, 0.5)
    elsewhere = played(ana.player, 6, 1, world="other")
    Simulation.objects.filter(pk=elsewhere.pk).update(parameters={"steps": 5})

    (network,) = compare_detectors(rhea).networks
    assert (network.adversaries, network.same_seeds) == (["seeded rule", "evasive"], False)
    assert [
        (row.title, [x and (x.seeds, round(x.f1.mean, 2), x.reach) for x in row.against])
        for row in network.detectors
    ] == [("synchrony", [(2, 0.8, 400), (2, 0.3, 310)]), ("ana", [(1, 0.5, None), None])]
    page = signed_in(rhea).get("/research/infonet/").text
    assert "reach 310" in page
    assert "not played" in page
    assert compare_detectors(ana).networks == []
