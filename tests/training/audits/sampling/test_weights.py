"""Seeded simulations of an invented queue, in which one of 40 moderators decides 80%."""

import numpy as np
import pytest

from moot.lib.intervals import weighted_share
from training.audits.sampling.design import design_for, sample
from training.audits.sampling.forecast import forecast_of
from training.audits.sampling.weights import weigh

CASES, TIMES = 4000, 200
_rng = np.random.default_rng(0)
IDS = np.arange(CASES)  # In order of time.
WHO = _rng.permutation(np.where(IDS < 0.8 * CASES, 0, 1 + IDS % 39))
ACTION = (_rng.random(CASES) < 0.15).astype(int)
# Errors go with the person, the action and the time, so a wrong weight on any of them shows.
RIGHT = _rng.random(CASES) > 0.04 + 0.25 * (WHO > 0) + 0.2 * ACTION + 0.1 * (abs(IDS - 2000) < 700)
EARLY, LATE, ALL = IDS < 2700, IDS > 1300, IDS >= 0


def design(column, size, period=ALL):
    return design_for(
        [((n,), IDS[period & (column == n)]) for n in np.unique(column[period])], size
    )


# Each audit, with the share of it that is audited.
SCENES = {
    "whole": [(design(WHO, 400), 1)],
    "half audited": [(design(WHO, 400), 0.5)],
    "fewer cases than people": [(design(WHO, 30), 1)],
    "most strata unaudited": [(design(WHO, 80), 0.25)],
    "overlapping": [(design(WHO, 400, EARLY), 1), (design(ACTION, 300, LATE), 1)],
    "overlapping, half audited": [(design(WHO, 400, EARLY), 0.5), (design(ACTION, 300, LATE), 0.5)],
    "overlapping, both small": [(design(WHO, 20, EARLY), 1), (design(WHO, 20, LATE), 1)],
    "beside one not begun": [(design(WHO, 1000), 0), (design(ACTION, 300), 1)],
}


def simulate(audits, times=TIMES):
    """Each time's estimate, and the ends of its interval."""
    found = []
    for seed in range(times):
        samples = [(each, each.cases[sample(each, seed)]) for each, _ in audits]
        done = [
            ids[: round(share * len(ids))]
            for (_, ids), (_, share) in zip(samples, audits, strict=True)
        ]
        of = weigh(samples, np.concatenate(done)).of
        share, ends = weighted_share(RIGHT[list(of)], list(of.values()))
        found.append((share, *ends))
    return np.transpose(found)


@pytest.mark.parametrize("scene", SCENES)
def test_the_estimate_is_unbiased_and_its_interval_covers(scene):
    shares, low, high = simulate(SCENES[scene])
    assert abs(shares.mean() - RIGHT.mean()) < 3 * shares.std() / np.sqrt(TIMES)
    assert np.mean((low <= RIGHT.mean()) & (RIGHT.mean() <= high)) >= 0.94


def test_without_the_weights_it_would_be_far_out():
    assert RIGHT.mean() - RIGHT[sample(design(WHO, 400), 0)].mean() > 0.1


@pytest.mark.parametrize(("column", "size"), [(WHO, 400), (ACTION, 200), (IDS * 0, 1000)])
def test_the_forecast_is_the_width_that_scorecards_then_show(column, size):
    planned, rng = design(column, size), np.random.default_rng(1)
    people = [IDS[who == WHO] for who in range(40)]
    forecast, overall, personal = forecast_of(planned, people, size, 0.9), [], []
    for seed in range(30):
        drawn, right = sample(planned, seed), rng.random(size) < 0.9
        each = 1 / planned.chances[drawn]
        overall.append(weighted_share(right, each)[1])
        for who in set(WHO[drawn]) & set(range(1, 9)):
            personal.append(weighted_share(right[WHO[drawn] == who], each[WHO[drawn] == who])[1])
    assert np.ptp(forecast.overall) == pytest.approx(np.ptp(overall, axis=1).mean(), rel=0.1)
    assert ("worth about 16 cases" in "".join(forecast.notes)) == (column is WHO)
    if forecast.person:
        assert np.ptp(forecast.person) == pytest.approx(np.ptp(personal, axis=1).mean(), rel=0.1)
    else:
        assert len(set(WHO[drawn])) < 25  # About half of the 40, or fewer.
