"""Published values, and how often each interval holds the truth."""

from itertools import product

import numpy as np
import pytest
import scipy.stats

from moot.lib.intervals import (
    count_interval,
    difference_interval,
    share_interval,
    unbounded_interval,
    weighted_share,
)

SIZES, ACCURACIES = (30, 50, 100, 200, 500), (0.5, 0.7, 0.8, 0.9, 0.95, 0.99)
LEAST_COVERAGE = 0.94


def differences(ahead, behind, cases):
    return np.repeat([1, -1, 0], [ahead, behind, cases - ahead - behind])


def holds(interval, truth):
    return interval[0] <= truth <= interval[1]


@pytest.mark.parametrize(
    ("count", "total", "ends"),
    [(9, 10, (0.5550, 0.9975)), (49, 50, (0.8935, 0.9995)), (0, 8, (0, 0.3694))],
)
def test_a_share_has_clopper_and_pearsons_interval(count, total, ends):
    right = np.arange(total) < count
    assert count_interval(count, total) == pytest.approx(ends, abs=5e-5)
    assert share_interval(right) == share_interval(right, np.arange(total))
    assert share_interval(right) == count_interval(count, total)


@pytest.mark.parametrize(
    ("counts", "ends"), [((4, 0, 100), (-0.0072, 0.0857)), ((150, 86, 1600), (0.0212, 0.0587))]
)
def test_a_paired_difference_has_bonett_and_prices_interval(counts, ends):
    assert difference_interval(differences(*counts)) == pytest.approx(ends, abs=5e-5)


def test_one_value_or_one_cluster_has_no_interval():
    for interval in (share_interval, difference_interval):
        assert interval([]) is interval([1]) is interval([1, 0, 1], [7, 7, 7]) is None
    assert unbounded_interval([3.5]) is unbounded_interval([3.5] * 20) is None


@pytest.mark.parametrize("queues", [5, 10, 60])
def test_queues_never_narrow_an_interval_and_errors_never_raise_its_floor(queues):
    posts = np.arange(8 * queues)
    faultless = share_interval(posts >= 0, posts % queues)
    for errors in range(1, 20):
        right = posts >= errors
        for interval in (share_interval, difference_interval):
            (low, high), alone = interval(right, posts % queues), interval(right)
            assert low <= alone[0] < alone[1] <= high
        assert share_interval(right, posts % queues)[0] <= faultless[0]


def test_many_queues_give_about_what_resampling_them_gives():
    random = np.random.default_rng(1)
    queue = np.repeat(np.arange(200), random.integers(3, 9, 200))
    right = random.random(len(queue)) < random.choice([0.2, 0.95], 200)[queue]
    theirs = scipy.stats.bootstrap(
        (np.bincount(queue, right), np.bincount(queue)),
        lambda hits, sizes, axis: hits.sum(axis) / sizes.sum(axis),
        paired=True,
        n_resamples=2000,
        random_state=random,
    )
    for interval in (share_interval, difference_interval):
        assert interval(right, queue) == pytest.approx(tuple(theirs.confidence_interval), abs=0.01)


@pytest.mark.parametrize("cases", SIZES)
def test_coverage_of_a_share(cases):
    """Summed over every possible count, so there is no sampling error."""
    counts = np.arange(cases + 1)
    low, high = np.transpose([share_interval(counts[1:] <= count) for count in counts])
    for accuracy in np.linspace(0.5, 0.99, 50):
        chances = scipy.stats.binom.pmf(counts, cases, accuracy)
        assert chances[(low <= accuracy) & (accuracy <= high)].sum() >= LEAST_COVERAGE


@pytest.mark.parametrize("cases", SIZES)
def test_coverage_of_a_paired_difference(cases):
    random, found = np.random.default_rng(cases), {}
    for first, second in [
        (0.5, 0.5),
        (0.8, 0.7),
        (0.9, 0.5),
        (0.95, 0.9),
        (0.99, 0.95),
        (0.99,) * 2,
    ]:
        ahead, behind = first * (1 - second), second * (1 - first)
        drawn = random.multinomial(cases, [ahead, behind, 1 - ahead - behind], 5000)
        outcomes = [(a, b) for a, b, _ in drawn.tolist()]
        for outcome in set(outcomes) - found.keys():
            found[outcome] = difference_interval(differences(*outcome, cases))
        held = [holds(found[outcome], first - second) for outcome in outcomes]
        assert np.mean(held) >= LEAST_COVERAGE, (first, second)


def answers_in_queues(random, queue, accuracy, correlation):
    """Each queue has an accuracy of its own, about the player's."""
    weight = 1 / correlation - 1
    own = random.beta(accuracy * weight, (1 - accuracy) * weight, queue[-1] + 1)
    return (random.random(len(queue)) < own[queue]).astype(float)


@pytest.mark.slow
@pytest.mark.parametrize("correlation", [0.05, 0.3, 0.9])
def test_coverage_over_queues_at_each_size_and_accuracy(correlation):
    for cases, accuracy in product((30, 100, 500), (0.5, 0.8, 0.95, 0.99)):
        assert min(coverage_over_queues(cases, accuracy, correlation, 2000)) >= LEAST_COVERAGE


@pytest.mark.parametrize(("cases", "accuracy"), [(30, 0.5), (100, 0.9), (500, 0.99)])
def test_coverage_over_queues(cases, accuracy):
    assert min(coverage_over_queues(cases, accuracy, 0.5, 400)) >= LEAST_COVERAGE


def coverage_over_queues(cases, accuracy, correlation, trials):
    """Of a share, and of its difference from a player who is right 99 times in 100."""
    random, held = np.random.default_rng(cases), []
    for _ in range(trials):
        queue = np.repeat(np.arange(cases), random.integers(5, 11, cases))[:cases]
        own, other = (answers_in_queues(random, queue, p, correlation) for p in (accuracy, 0.99))
        share, gap = share_interval(own, queue), difference_interval(own - other, queue)
        held.append([holds(share, accuracy), holds(gap, accuracy - 0.99)])
    return np.mean(held, axis=0)


@pytest.mark.parametrize("seeds", [10, 30, 200])
def test_coverage_of_a_skewed_reward(seeds):
    rewards = 5 - np.random.default_rng(seeds).exponential(3, (1500, seeds))
    assert np.mean([holds(unbounded_interval(each), 2) for each in rewards]) >= LEAST_COVERAGE


def test_larger_differences_scale_the_interval():
    low, high = difference_interval(differences(4, 0, 100))
    assert difference_interval(5 * differences(4, 0, 100)) == pytest.approx((5 * low, 5 * high))


def test_equal_weights_give_the_plain_interval_and_a_cluster_counts_once():
    right, plain = np.arange(10) < 9, pytest.approx(count_interval(9, 10))
    assert weighted_share(right, [7] * 10) == (pytest.approx(0.9), plain)
    assert weighted_share([*right, *right], [7] * 20, [*range(10)] * 2)[1] == plain
    assert weighted_share([1], [3]) == (1, pytest.approx(count_interval(1, 1)))
    assert weighted_share([], []) is None


@pytest.mark.parametrize(
    ("part", "audited", "theirs", "others"),
    [(0.8, 3, 0.8, 0.95), (0.8, 10, 0.9, 0.99), (0.8, 30, 0.99, 0.7), (0.2, 3, 0.5, 0.99)],
)
def test_coverage_when_one_moderator_has_much_of_the_weight(part, audited, theirs, others):
    """Summed over the counts, among which are those with no error at all."""
    weights = np.repeat([part / audited, (1 - part) / 100], [audited, 100])
    truth, held = part * theirs + (1 - part) * others, 0
    chances = np.outer(
        scipy.stats.binom.pmf(range(audited + 1), audited, theirs),
        scipy.stats.binom.pmf(range(101), 100, others),
    )
    for own, rest in np.argwhere(chances > 1e-5):
        right = np.append(np.arange(audited) < own, np.arange(100) < rest)
        held += chances[own, rest] * holds(weighted_share(right, weights)[1], truth)
    assert held >= LEAST_COVERAGE
