"""The campaign's tactics, what they cost, and how it chooses among them."""

from collections import defaultdict
from functools import cache
from itertools import combinations

import numpy as np
import pytest

from simulation.engine import (
    DETECTORS,
    TACTICS,
    Episode,
    Events,
    Move,
    ParameterError,
    play,
    preset,
)
from simulation.engine.adversaries.campaign import Campaign, Experience
from simulation.engine.vocabulary import AMPLIFIER, NEUTRAL, PROPAGANDIST
from tests.simulation.engine.playing import STILL, Scripted, ids

# Crowd with no organic citation, so that every citation is the campaign's.
BARE = preset(
    "crowd", steps=50, amplified_chance=1, popularity_mean=0, influencers=0, fan_groups=0, **STILL
)


@cache
def using(tactic):
    record = play(Episode(BARE, 1, tactics=[tactic]), Scripted({}))
    return record, Events.join(record.events).citations


def grouped(tactic, key, value):
    groups = defaultdict(list)
    for citation in using(tactic)[1]:
        groups[citation[key]].append(int(citation[value]))
    return groups.values()


def evading(seed=1, name="crowd", **changes):
    return Episode(preset(name, **{"steps": 40, **changes}), seed, tactics=TACTICS)


@pytest.mark.parametrize(
    ("tactic", "lowest", "highest"),
    [("BURST", 0.7, 1), ("SPREAD", 0, 0.05), ("STAGGER", 0.25, 0.5)],
)
def test_a_tactic_of_timing_sets_how_many_citations_land_together(tactic, lowest, highest):
    pairs = [pair for each in grouped(tactic, "post", "step") for pair in combinations(each, 2)]
    assert lowest <= np.mean([abs(a - b) <= 1 for a, b in pairs]) <= highest


@pytest.mark.parametrize("tactic", ["ROTATE", "WIDEN"])
def test_a_tactic_of_crews_brings_more_citers(tactic):
    usual, now = ([len(set(x)) for x in grouped(t, "author", "account")] for t in ("BURST", tactic))
    assert max(usual) <= BARE.crew_size < np.mean(now) - 5


@pytest.mark.parametrize("tactic", TACTICS)
def test_reach_is_counted_and_each_tactic_has_its_price(tactic):
    record, citations = using(tactic)
    cited = record.roles[citations["author"]]
    assert record.result.reach == np.count_nonzero(cited == PROPAGANDIST)
    assert (cited == NEUTRAL).any() == (tactic == "COVER")
    share = record.result.reach / using("BURST")[0].result.reach
    assert share == pytest.approx(TACTICS[tactic].turnout, abs=0.15)


def test_reach_leaves_out_ordinary_accounts_citations():
    record = play(evading(), Scripted({}))
    citations = Events.join(record.events).citations
    citers = record.roles[citations["account"][record.roles[citations["author"]] == PROPAGANDIST]]
    assert 0 < record.result.reach == np.count_nonzero(citers == AMPLIFIER) < len(citers)


@pytest.mark.parametrize("role", ["propagandist", "amplifier", "neutral"])
def test_only_a_flag_on_a_member_changes_the_tactic(role):
    episode = evading()
    record = play(episode, Scripted({10: ids(episode, role)[:2]}))
    if role == "neutral":
        usual = play(Episode(episode.parameters, 1), Scripted({}))
        assert Events.join(record.events).to_bytes() == Events.join(usual.events).to_bytes()
    else:
        assert [step for step, _ in episode.campaign.changes] == [1, 13]
        assert [move["action"] in TACTICS for move in record.moves] == [True, False]


def test_it_leaves_each_tactic_that_gets_it_caught():
    episode = evading(steps=130, accounts=50, propagandists=4)
    steps = range(30, 121, 30)
    play(
        episode,
        Scripted({s: [a] for s, a in zip(steps, ids(episode, "propagandist"), strict=True)}),
    )
    assert len({name for _, name in episode.campaign.changes}) == 5


def test_a_large_campaign_does_not_run_from_one_catch():
    def changes(caught):
        episode = evading(accounts=2000, steps=10)
        play(episode, Scripted({5: ids(episode, "propagandist")[:caught]}))
        return len(episode.campaign.changes) - 1

    assert (changes(1), changes(10)) == (0, 1)


def test_a_catch_is_shared_among_the_tactics_of_the_thirty_steps_before():
    campaign = Campaign(["BURST", "SPREAD", "COVER"], [(1, "BURST"), (41, "SPREAD")])
    assert campaign.experience(91, {20: 2, 55: 1, 85: 1}) == {
        "BURST": Experience(40, 2.5),
        "SPREAD": Experience(50, 1.5),
        "COVER": Experience(0, 0),
    }


def test_it_beats_synchrony_at_a_price():
    def results(tactics):
        episodes = (Episode(preset("crowd"), seed, tactics=tactics) for seed in range(4))
        found = [play(each, DETECTORS["synchrony"](), history=False).result for each in episodes]
        return np.mean([(each.f1, each.reach) for each in found], axis=0)

    f1, reach = results(TACTICS) / results(["BURST"])
    assert f1 < 0.7 < reach < 1


@pytest.mark.parametrize("name", ["classic", "crowd"])
def test_neither_decoys_nor_checkpoints_change_it(name):
    def outcome(*, live):
        episode, events = evading(name=name, max_flags=3), []
        roles = [ids(episode, role) for role in ("neutral", "amplifier", "propagandist")]
        while not episode.finished:
            events.append(episode.advance(decoys=live).to_bytes())
            if episode.awaits_review:
                episode.review([each[episode.step // 5 % len(each)] for each in roles])
            if live:
                episode = Episode.from_bytes(episode.to_bytes())
        assert len(episode.campaign.changes) > 2
        return events, episode.moves, episode.result, episode.campaign

    assert outcome(live=True) == outcome(live=False)


def test_a_decoy_is_told_what_a_member_would_be():
    def told(role):
        episode, alerts = evading(steps=10), []
        while not alerts:
            episode.advance(
                lambda new: [alerts.append(a) or Move("WAIT") for a in new], decoys=True
            )
            if episode.awaits_review:
                episode.review(ids(episode, role)[:1])
        return alerts[0].experience

    assert told("neutral") == told("amplifier") == told("propagandist")
    assert told("neutral")["BURST"] == Experience(7, 1)


def test_only_tactics_that_exist_and_fit_are_offered():
    assert evading(name="classic").campaign.tactics == ["BURST", "SPREAD", "STAGGER", "COVER"]
    with pytest.raises(ParameterError, match="one or more of these tactics: BURST"):
        Episode(BARE, 1, tactics=["HIDE"])
