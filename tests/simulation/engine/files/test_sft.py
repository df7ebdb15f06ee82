"""Which seeds are for testing."""

from itertools import pairwise

import pytest

from simulation.engine.files.sft import is_test
from simulation.engine.parameters import LARGEST_SEED


def for_testing(share, first=0):
    return {seed for seed in range(first, first + 1000) if is_test(seed, share)}


@pytest.mark.parametrize("first", [0, 12_345, LARGEST_SEED - 999])
def test_a_larger_share_only_adds_seeds_and_takes_its_share(first):
    shares = [0, 0.01, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.5, 0.99, 1]
    sides = [for_testing(share, first) for share in shares]
    assert all(smaller < larger for smaller, larger in pairwise(sides))
    assert [len(side) for side in sides] == [round(1000 * share) for share in shares]


@pytest.mark.parametrize("every", [5, 10, 20, 100])
def test_the_usual_shares_take_evenly_spaced_seeds(every):
    assert for_testing(1 / every) == set(range(every - 1, 1000, every))
