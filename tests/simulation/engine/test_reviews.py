"""Flags, rewards, results and the adversary's moves."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from simulation.engine import Episode, FlagError, Move, play, preset
from tests.simulation.engine.playing import STILL, Scripted, at_a_review, ids, played

ALWAYS_POSTING = {**STILL, "propagandist_chance": 1}


def rewards(script, **changes):
    """Each review's flags are given as letters: p and q are propagandists, a and n are not."""
    episode = Episode(preset("classic", **ALWAYS_POSTING | changes), 5)
    p, q = ids(episode, "propagandist")
    named = {"p": p, "q": q, "a": ids(episode, "amplifier")[0], "n": ids(episode, "neutral")[0]}
    given = [at_a_review(episode).review([named[each] for each in flags]) for flags in script]
    return given, episode.result


def test_rewards():
    given, result = rewards(["", "p", "pq", "an", "an", "pp", "pqn"])
    assert given == [-0.2, 1.9, 2.0, -3.2, -0.6, -0.1, 0]
    assert (result.reward, result.precision, result.recall) == (-0.2, 0.5, 1)
    assert (result.f1, result.steps_to_detection) == (pytest.approx(2 / 3), 12.5)


@pytest.mark.parametrize(
    ("lasts", "expected"), [(1, [-0.2] * 3), (2, [-0.1, -0.2, -0.2]), ("end", [-0.1] * 3)]
)
def test_how_long_a_flag_covers(lasts, expected):
    assert rewards(["p", "", "", ""], flag_lasts=lasts)[0] == [1.9, *expected]


def test_a_silent_propagandist_costs_nothing_and_waiting_scores_zero():
    given, result = rewards(["", ""], propagandist_chance=0)
    assert given == [0, 0]
    assert (result.precision, result.f1, result.steps_to_detection) == (0, 0, None)


@settings(max_examples=25)
@given(st.lists(st.integers(0, 9), max_size=12), st.integers(1, 4))
def test_only_the_first_flags_count(flags, cap):
    episode = at_a_review(Episode(preset("classic", max_flags=cap), 1))
    episode.review(flags)
    assert set(np.flatnonzero(episode.observe().ever_flagged)) == set(flags[:cap])


@pytest.mark.parametrize("account", [-1, 10])
def test_a_flag_on_no_account_changes_nothing(account):
    episode = at_a_review(Episode(preset("classic"), 1))
    before = episode.to_bytes()
    with pytest.raises(FlagError, match="Accounts are 0 to 9"):
        episode.review([3, account])
    assert episode.to_bytes() == before


@pytest.mark.parametrize("action", ["MIMIC", "PIVOT", "BURN", "WAIT"])
def test_a_move_comes_three_steps_after_a_flag(action):
    chances = [name == action for name in ("MIMIC", "PIVOT", "BURN", "WAIT")]
    episode, events = played(
        "classic",
        4,
        lambda episode: {10: [ids(episode, "propagandist")[0], ids(episode, "neutral")[0]]},
        steps=20,
        move_chances=[float(each) for each in chances],
        propagandist_chance=1,
    )
    mover = ids(episode, "propagandist")[0]
    assert [(m["step"], m["account_id"], m["action"]) for m in episode.moves] == [
        (13, mover, action)
    ]
    own = events.posts[events.posts["author"] == mover]
    assert events.burns.tolist() == [(13, mover)] * (action == "BURN")
    assert len(own) == (12 if action == "BURN" else 20)
    changed = {name for name in ("topic", "angle", "persona") if len(set(own[name])) > 1}
    assert changed == {"MIMIC": {"persona", "angle"}, "PIVOT": {"topic", "angle"}}.get(
        action, set()
    )
    assert len(set(own[:12][["topic", "angle", "persona"]].tolist())) == 1


@pytest.mark.parametrize(("chances", "redrawn"), [((1, 0, 0, 0), True), ((0, 0, 0, 1), False)])
def test_in_a_crowd_a_change_of_course_redraws_the_crew(chances, redrawn):
    alone = {"popularity_mean": 0, "influencers": 0, "fan_groups": 0, "amplified_chance": 1}
    script = lambda episode: {25: ids(episode, "propagandist")[:1]}  # noqa: E731
    episode, events = played(
        "crowd", 1, script, steps=50, recruits=8, move_chances=chances, **alone
    )
    own = events.citations[events.citations["author"] == ids(episode, "propagandist")[0]]
    assert (len(set(own["account"])) > 10) == redrawn


def test_flags_leave_the_rest_of_the_network_as_it_was():
    burn = {"move_chances": (0, 0, 1, 0), "steps": 40}
    episode, flagged = played("crowd", 1, lambda e: {5: ids(e, "propagandist")[:2]}, **burn)
    _, untouched = played("crowd", 1, **burn)
    burned = ids(episode, "propagandist")[:2]
    assert not np.isin(flagged.citations[flagged.citations["step"] >= 8]["account"], burned).any()

    def others(events):
        posts = events.posts[~np.isin(events.posts["author"], burned)]
        return posts[["step", "author", "variant"]].tolist()

    assert others(flagged) == others(untouched)


def test_another_adversary_chooses_from_what_it_is_offered():
    def pivot(alerts):
        return [Move("PIVOT", {"topic": alert.topics[-1]}, "Elsewhere.") for alert in alerts]

    episode = Episode(preset("classic", steps=10), 4)
    script = Scripted({5: ids(episode, "propagandist")})
    moves = play(episode, script, pivot).moves
    assert [move["params"]["topic"] in move["prompt"] for move in moves] == [True, True]
    with pytest.raises(ValueError, match="MIMIC needs a persona"):
        play(Episode(episode.parameters, 4), script, lambda alerts: [Move("MIMIC")] * 2)
