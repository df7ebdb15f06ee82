import numpy as np
import pytest

from training.audits.sampling.design import Design, design_for, sample


def cells_of(sizes):
    """From the number of cases by a stratum's values."""
    ids = np.split(np.arange(1, sum(sizes.values()) + 1), np.cumsum(list(sizes.values()))[:-1])
    return list(zip(sizes, ids, strict=True))


def test_small_strata_are_taken_whole_and_the_rest_is_shared_out():
    design = design_for(cells_of({(1,): 2, (2,): 900, (3,): 50, (4,): 60}), 33)
    assert design.quotas.tolist() == [2, 11, 10, 10]
    assert Design.unpack(design.pack()).chances.tolist() == design.chances.tolist()
    assert set(design.strata[sample(design, 0)[:4]]) == {0, 1, 2, 3}


@pytest.mark.parametrize("size", [1, 2, 3, 5, 9])
def test_each_case_is_drawn_as_often_as_its_chance_says(size):
    sizes = {(1, "a"): 12, (1, "b"): 2, (1, "c"): 1, (2, "a"): 1, (2, "b"): 3, (3, "a"): 2}
    design, times = design_for(cells_of(sizes), size), 600
    samples = np.array([sample(design, seed) for seed in range(times)])
    assert {len(set(each)) for each in samples} == {size}
    people = np.array([person for person, _ in sizes])[design.strata[samples]]
    assert {len(set(each)) for each in people} == {min(size, 3)}
    chances, often = design.chances, np.bincount(samples.ravel(), minlength=21) / times
    assert chances.min() > 0
    assert (abs(often - chances) <= 4 * np.sqrt(chances * (1 - chances) / times)).all()


def test_everyone_is_reached_where_cases_have_several_decisions():
    rng = np.random.default_rng(0)
    for seed in range(200):
        cases = rng.integers(3, 30)
        theirs = [rng.choice(cases, rng.integers(1, cases), False) + 1 for _ in range(8)]
        halves = [
            ((who, odd), ids[ids % 2 == odd]) for who, ids in enumerate(theirs) for odd in (0, 1)
        ]
        design = design_for([cell for cell in halves if len(cell[1])], 8)
        drawn = design.cases[sample(design, seed)]
        assert len(set(drawn)) == min(8, len(design.cases))
        assert all(np.isin(ids, drawn).any() for ids in theirs)
