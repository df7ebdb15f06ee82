"""Pairs, groups and the shares behind them, against counts that compare every two shares."""

import itertools
import tracemalloc
from collections import defaultdict
from unittest.mock import patch

import networkx
import numpy as np
import pytest
from django.core.exceptions import ValidationError
from hypothesis import given, settings
from hypothesis import strategies as st

from simulation.logs import pairs
from simulation.logs.evidence import evidence_of
from simulation.logs.network import Network
from simulation.logs.shares import SECOND, Shares

A_SHARE = st.tuples(st.sampled_from("abcdefg"), st.sampled_from("wxyz"), st.integers(-6, 24))


def network_of(rows, window=60, min_shared=2):
    """A row is an account, an object and a time in seconds. Its message is its position."""
    accounts, objects, times = zip(*rows, strict=True)
    shares = Shares.of(
        accounts=accounts,
        objects=objects,
        times=np.rint(np.array(times) * SECOND).astype(np.int64),
        messages=list(map(str, range(len(rows)))),
        usernames=[""] * len(rows),
    )
    shares = Shares.from_bytes(shares.to_bytes())
    found = pairs.find_pairs(shares, window=window, min_shared=min_shared)
    return Network(shares, found, window, min_shared)


def named(network):
    return {tuple(network.shares.ids(pair[:2])): pair[2] for pair in network.pairs}


def meet(one, other, window):
    return one[0] != other[0] and one[1] == other[1] and abs(one[2] - other[2]) <= window


def by_brute_force(rows, window, min_shared):
    objects = defaultdict(set)
    for one, other in itertools.combinations(sorted(rows), 2):
        if meet(one, other, window):
            objects[one[0], other[0]].add(one[1])
    return {pair: len(each) for pair, each in objects.items() if len(each) >= min_shared}


@settings(max_examples=100)
@given(
    rows=st.integers(1, 50).flatmap(lambda n: st.lists(A_SHARE, min_size=n, max_size=n)),
    window=st.sampled_from([0, 0.5, 1, 2, 5, 100]),
    min_shared=st.integers(1, 3),
    at_once=st.sampled_from([1, 20, 10**6]),
)
def test_they_agree_with_a_brute_force_count(rows, window, min_shared, at_once):
    with patch.object(pairs, "_MEETINGS_AT_ONCE", at_once):
        network = network_of(rows, window, min_shared)
    expected = by_brute_force(rows, window, min_shared)
    assert named(network) == expected
    assert network.pairs[:, 2].tolist() == sorted(expected.values(), reverse=True)

    groups = [sorted(network.shares.ids(members)) for members in network.groups()]
    parts = networkx.connected_components(networkx.Graph(list(expected)))
    assert sorted(groups) == sorted(map(sorted, parts))
    assert groups == sorted(groups, key=len, reverse=True)

    for (one, other), objects in itertools.islice(expected.items(), 2):
        behind = evidence_of(network, *map(network.shares.number_of, (other, one))).shares
        assert len({share.object for share in behind}) == objects
        assert {(int(share.message), int(n.message)) for share in behind for n in share.near} == {
            (i, j)
            for (i, own), (j, near) in itertools.permutations(enumerate(rows), 2)
            if (own[0], near[0]) == (other, one) and meet(own, near, window)
        }


def test_the_edge_of_a_window_is_exact():
    rows = [("a", "x", 1_700_000_000.1), ("b", "x", 1_700_000_000.4)]
    assert named(network_of(rows, 0.3, 1)) == {("a", "b"): 1}
    assert named(network_of(rows, 0.299_999, 1)) == {}


def viral(accounts=100_000, shared="viral"):
    return [(f"u{n % accounts}", shared, n * 0.0006) for n in range(100_000)]


def test_one_object_shared_100_000_times_in_a_minute_hides_no_pair():
    crew = [(f"u{n}", "x", 500) for n in range(3)]
    network = network_of(viral() + crew)
    assert named(network) == {("u0", "u1"): 2, ("u0", "u2"): 2, ("u1", "u2"): 2}
    first = evidence_of(network, network.shares.number_of("u0"), None).shares[0]
    assert (first.object, first.near_count, first.all_near_count) == ("viral", 2, 99_999)


def test_so_many_repeats_by_a_few_accounts_are_answered():
    assert len(network_of(viral(accounts=100), min_shared=1).pairs) == 100 * 99 / 2


def test_so_many_accounts_are_refused_before_any_are_compared():
    shares = network_of(viral()).shares
    tracemalloc.start()
    with pytest.raises(ValidationError, match="The object “viral” makes 4,999,950,000 of those"):
        pairs.find_pairs(shares, window=60, min_shared=1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 30e6


def test_too_many_pairs_are_refused():
    with pytest.raises(ValidationError, match="more than 1,000,000 pairs"):
        network_of(viral()[:1500], min_shared=1)


def test_the_shares_behind_a_tie_come_a_page_at_a_time():
    network = network_of([(account, f"o{n}", 1000 - n) for account in "ab" for n in range(60)])
    pages = [evidence_of(network, 0, 1, offset) for offset in (0, 50)]
    assert [page.count for page in pages] == [60, 60]
    times = [share.time for page in pages for share in page.shares]
    assert times == list(map(str, range(941, 1001)))
