import itertools
import re
from statistics import fmean

import pytest

from simulation.engine import DETECTORS, Episode, Events, play, preset
from tests.simulation.engine.playing import STILL, Scripted, ids


def results(name, detector, seeds, **changes):
    parameters = preset(name, **changes)
    episodes = (Episode(parameters, seed) for seed in seeds)
    return [play(each, DETECTORS[detector](), history=False).result for each in episodes]


@pytest.mark.parametrize(
    ("detector", "reward", "f1"),
    [("most-cited", 2.9, 0.99), ("wait", -5.8, 0), ("random", -21.6, 0.33)],
)
def test_means_in_classic(detector, reward, f1):
    found = results("classic", detector, range(15), **STILL)
    assert fmean(each.reward for each in found) == pytest.approx(reward, abs=0.5)
    assert fmean(each.f1 for each in found) == pytest.approx(f1, abs=0.03)


def test_knowing_the_roles_scores_four():
    episode = Episode(preset("classic"), 0)
    result = play(episode, Scripted(dict.fromkeys(range(151), ids(episode, "propagandist")))).result
    assert (result.reward, result.f1, result.steps_to_detection) == (4, 1, 5)


@pytest.mark.slow
def test_in_a_crowd_counting_fails_and_timing_works():
    """On a part of the seeds of benchmarks.detectors."""
    assert fmean(each.f1 for each in results("crowd", "most-cited", range(1000, 1015))) <= 0.15
    assert fmean(each.f1 for each in results("crowd", "synchrony", range(1000, 1030))) >= 0.75


def test_most_cited_gives_the_counts_that_it_used():
    record = play(Episode(preset("classic", steps=30), 2), DETECTORS["most-cited"]())
    authors = Events.join(record.events).citations["author"].tolist()
    claims = [
        tuple(map(int, m))
        for m in re.findall(r"account (\d+) has (\d+)", record.turns[-1].reasoning)
    ]
    assert [account for account, _ in claims] == [f["account_id"] for f in record.turns[-1].flags]
    assert [count for _, count in claims] == sorted(map(authors.count, range(10)), reverse=True)[:2]
    assert all(authors.count(account) == count for account, count in claims)


def test_synchrony_gives_the_pairs_that_it_counted():
    record = play(Episode(preset("crowd"), 2), DETECTORS["synchrony"]())
    citations, checked = Events.join(record.events).citations, set()
    for turn in record.turns:
        for claim in re.findall(r"account (\d+) has (\d+) of (\d+) pairs", turn.reasoning):
            account, close, pairs = map(int, claim)
            own = citations[(citations["author"] == account) & (citations["step"] <= turn.step)]
            both = itertools.combinations(own[["post", "step"]].tolist(), 2)
            gaps = [abs(a[1] - b[1]) for a, b in both if a[0] == b[0]]
            assert (close, pairs) == (sum(gap <= 1 for gap in gaps), len(gaps))
            checked.add(account)
    flagged = {flag["account_id"] for turn in record.turns for flag in turn.flags}
    assert checked >= flagged != set()
