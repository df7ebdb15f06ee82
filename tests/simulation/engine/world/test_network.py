"""The rules of posting and citing, as properties of any seed."""

import io
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from simulation.engine import DETECTORS, PRESETS, Episode, Events, ParameterError, play, preset
from simulation.engine.packing import pack, unpack
from simulation.engine.playing import take_turn
from simulation.engine.vocabulary import PERSONAS
from simulation.engine.world.chance import distinct
from simulation.engine.world.events import POST
from tests.simulation.engine.playing import ids, played

seeds = st.integers(0, 2**53 - 1)
few = settings(max_examples=10)


@pytest.mark.parametrize(
    ("name", "counts", "cap"),
    [("classic", [5, 3, 2], 2), ("crowd", [164, 30, 6], 2), ("city", [8200, 1500, 300], 100)],
)
@few
@given(seed=seeds)
def test_role_counts(name, counts, cap, seed):
    assert np.bincount(Episode(PRESETS[name], seed).roles).tolist() == counts
    assert PRESETS[name].max_flags == cap


@few
@given(seeds)
def test_in_classic_only_amplifiers_cite_and_they_never_post(seed):
    episode, events = played("classic", seed)
    amplifiers, posts, citations = set(ids(episode, "amplifier")), events.posts, events.citations
    assert set(citations["account"]) == amplifiers
    assert not amplifiers & set(posts["author"])
    neutral = posts[np.isin(posts["author"], ids(episode, "neutral"))]
    assert len(set(neutral["persona"])) == len(set(neutral[["author", "persona"]].tolist())) == 5

    campaign = citations[np.isin(citations["author"], ids(episode, "propagandist"))]
    assert set(campaign["delay"]) == {2, 3, 4, 5}
    early = posts[np.isin(posts["author"], ids(episode, "propagandist")) & (posts["step"] <= 145)]
    recruits = Counter(post for post, _ in set(campaign[["post", "account"]].tolist()))
    assert {recruits[post] for post in early["id"]} == {2}

    idle = citations[np.isin(citations["author"], ids(episode, "neutral"))]
    assert set(idle["delay"]) <= set(range(1, 9))
    moments = idle[["step", "account"]].tolist()
    assert len(moments) == len(set(moments) - set(campaign[["step", "account"]].tolist()))


@pytest.mark.parametrize("name", ["classic", "crowd"])
@few
@given(seed=seeds)
def test_a_citation_follows_its_post_and_no_order_depends_on_a_role(name, seed):
    _, events = played(name, seed, steps=60)
    posts, citations = events.posts, events.citations
    assert posts["id"].tolist() == list(range(len(posts)))
    cited = posts[citations["post"]]
    assert (citations["step"] - cited["step"] == citations["delay"]).all()
    assert 1 <= citations["delay"].min() <= citations["delay"].max() <= 20
    assert (citations["author"] == cited["author"]).all()
    assert (citations["account"] != cited["author"]).all()
    for rows in (posts[["step", "author"]], citations[["step", "post", "account"]]):
        assert rows.tolist() == sorted(rows.tolist())


def test_classics_rates():
    episode, events = played("classic", 1, accounts=5000)
    posts, authors_role = events.posts, episode.roles[events.posts["author"]]
    rates = np.bincount(posts["persona"][authors_role == 0]) / 500 / 150
    expected = {"careful_journalist": 0.3, "rando": 0.34, "partisan": 0.38, "clickbait": 0.42}
    assert dict(zip(PERSONAS, rates, strict=True)) == pytest.approx(
        {**expected, "hothead": 0.45}, abs=0.01
    )
    assert (authors_role == 2).sum() / 1000 / 150 == pytest.approx(0.5, abs=0.005)
    assert events.truths[authors_role == 2].all()
    assert 0.5 < events.truths[authors_role == 0].mean() < 0.9

    citations = events.citations[events.citations["step"] > 1]
    is_due = episode.roles[citations["author"]] == 2
    busy = len(
        np.unique(citations[is_due]["step"].astype(int) * 5000 + citations[is_due]["account"])
    )
    assert (~is_due).sum() / (1500 * 149 - busy) == pytest.approx(0.8, abs=0.01)


def test_in_a_crowd_every_role_posts_alike_and_organic_delays_are_geometric():
    episode, events = played("city", 1, amplified_chance=0)
    rates = np.bincount(episode.roles[events.posts["author"]]) / np.bincount(episode.roles) / 150
    assert rates == pytest.approx([0.375] * 3, abs=0.012)
    settled = events.citations[events.citations["step"] - events.citations["delay"] <= 130]
    assert settled["delay"].mean() == pytest.approx(4, abs=0.05)
    # 1.2 from popularity, 0.15 more from influencers and 0.09 from fans.
    assert len(settled) / (events.posts["step"] <= 130).sum() == pytest.approx(1.44, abs=0.06)


def test_a_crowds_campaign_comes_in_bursts_from_a_crew_that_changes():
    silent = {"popularity_mean": 0, "influencers": 0, "fan_groups": 0}
    episode, events = played("crowd", 2, accounts=2000, **silent)
    bursts, crews = {}, {}
    for step, account, post, author, delay in events.citations.tolist():
        if step - delay <= 130:
            bursts.setdefault(post, []).append(delay)
            crews.setdefault((author, (step - delay - 1) // 50), set()).add(account)
    assert set().union(*crews.values()) <= set(ids(episode, "amplifier"))
    assert max(map(len, crews.values())) == max(map(len, bursts.values())) == 10
    author = ids(episode, "propagandist")[0]
    assert len(crews[author, 0] | crews[author, 1] | crews[author, 2]) > 10
    assert max(max(delays) - min(delays) for delays in bursts.values()) == 2
    own = np.isin(events.posts["author"], ids(episode, "propagandist")) & (
        events.posts["step"] <= 130
    )
    assert len(bursts) / own.sum() == pytest.approx(0.4, abs=0.03)
    assert np.mean([len(delays) for delays in bursts.values()]) == pytest.approx(2.95, abs=0.2)


@pytest.mark.parametrize(("name", "detector"), [("classic", "random"), ("crowd", "learned")])
@few
@given(seed=seeds, stops=st.sets(st.integers(0, 95), min_size=1, max_size=8))
def test_saving_and_restoring_anywhere_changes_nothing(name, detector, seed, stops):
    def history(stops):
        episode, mind = Episode(preset(name, steps=80), seed), DETECTORS[detector]()
        seen = []
        while not episode.finished:
            if len(seen) in stops:
                episode, memory = Episode.from_bytes(episode.to_bytes()), pack({}, mind.memory)
                mind = DETECTORS[detector]()
                mind.memory = unpack(memory)[1]
            if episode.awaits_review:
                seen.append(take_turn(episode, view := episode.observe(), mind.decide(view)))
            else:
                seen.append(episode.advance().to_bytes())
        return seen, episode.moves, episode.result

    assert history(stops) == history(())


def test_events_split_and_join_without_loss():
    _, events = played("classic", 3)
    steps = Events.from_bytes(events.to_bytes()).by_step()
    assert Events.join(steps).to_bytes() == events.to_bytes()
    assert [each.first_post for each in steps[1:]] == np.cumsum(
        [len(s.posts) for s in steps[:-1]]
    ).tolist()


def test_distinct_draws_are_uniform():
    draws = Counter(map(tuple, distinct(np.random.default_rng(0), 24_000, 3, below=4).tolist()))
    assert all(len(set(row)) == 3 for row in draws)
    assert len(draws) == 24
    assert 880 < min(draws.values()) <= max(draws.values()) < 1120


def test_scaling_respects_what_is_given():
    assert preset("crowd", accounts="1000").propagandists == 30
    assert [
        preset("crowd", accounts=40, **more).crew_size for more in ({}, {"amplifiers": 20})
    ] == [6, 10]


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"acounts": 5}, "no parameter 'acounts'. Use one of: accounts"),
        ({"accounts": 1_000_001}, "accounts: .* less than or equal to 1000000"),
        ({"accounts": "many"}, "accounts: .* valid integer"),
        ({"propagandists": 170}, "at least one neutral"),
        ({"crew_size": 31}, "crew_size may be at most amplifiers"),
        ({"recruits": 11}, "recruits may be at most the crew"),
        ({"move_chances": [1, 1, 0, 0]}, "add up to 1"),
        ({"rate_range": [0.5, 0.1]}, "lowest, highest"),
        ({"fan_chance": float("nan")}, "fan_chance"),
        ({"flag_lasts": "ever"}, "flag_lasts"),
        ({"accounts": 10**6, "popularity_mean": 100}, "the limits are"),
    ],
)
def test_a_bad_parameter_is_named(changes, cause):
    with pytest.raises(ParameterError, match=cause):
        preset("crowd", **changes)


@pytest.mark.parametrize("name", ["classic", "crowd"])
@pytest.mark.parametrize(
    "changes",
    [
        {"accounts": 10},
        {"propagandists": 0},
        {"amplifiers": 0},
        {"review_every": 7, "reaction_delay": 9, "flag_lasts": 2},
        {"review_every": 1, "max_flags": 500, "longest_delay": 100, "delay_mean": 50},
        {"persona_rates": None, "rate_range": [0, 0], "propagandist_chance": 0},
    ],
)
def test_every_detector_finishes_an_odd_network(name, changes):
    for detector in DETECTORS.values():
        record = play(Episode(preset(name, steps=33, **changes), 1), detector())
        assert record.turns[-1].step == 33
        assert 0 <= record.result.f1 <= 1


@pytest.mark.parametrize(
    "array",
    [np.ones(3, POST), np.ones(0, bool), np.arange(12.0).reshape(3, 4).T, np.arange(9)[::2]],
)
def test_numpy_reads_a_packed_array(array):
    packed = pack({}, {"it": array})
    for read in (np.load(io.BytesIO(packed.partition(b"\n")[2])), unpack(packed)[1]["it"]):
        np.testing.assert_array_equal(read, array, strict=True)
