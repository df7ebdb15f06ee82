"""Rates and scores against scikit-learn, and the promises against seeded simulations."""

import numpy as np
import pytest
import scipy.stats
from sklearn import metrics
from sklearn.calibration import calibration_curve
from statsmodels.stats.multitest import multipletests

from moot.lib.intervals import count_interval
from research import stats


def test_rates_and_scores_against_scikit_learn():
    for seed in range(25):
        random = np.random.default_rng(seed)
        needed = (
            np.append(random.random(random.integers(5, 400)) < random.uniform(0.05, 0.9), [0, 1])
            > 0
        )
        noisy = random.normal(0.4 + 0.2 * needed, 0.25).clip(0, 1)
        scores = noisy.round(random.choice([1, 2, 9]))  # Rounding makes ties.
        ranking = stats.Ranking(scores, needed)
        assert ranking.roc_auc() == pytest.approx(metrics.roc_auc_score(needed, scores))
        theirs = metrics.average_precision_score(needed, scores)
        assert ranking.average_precision() == pytest.approx(theirs)

        curve = ranking.curve(0.5)
        assert len(curve) <= 202
        for point in [curve[0], curve[len(curve) // 2], *(p for p in curve if p.threshold == 0.5)]:
            flagged = scores >= point.threshold
            tn, fp, fn, tp = metrics.confusion_matrix(needed, flagged).ravel()
            expected = stats.Flags(tp, fp, fn, tn, tp / (tp + fp), tp / (tp + fn), fp / (fp + tn))
            assert stats.count_flags(flagged, needed) == expected
            assert vars(point) == vars(expected) | {"threshold": point.threshold}

        shares, means = calibration_curve(needed, noisy, n_bins=10)
        bins = stats.calibration(noisy, needed)
        assert [each.share for each in bins] == pytest.approx(shares)
        assert [each.mean_score for each in bins] == pytest.approx(means)


def test_what_is_undefined_is_none():
    ranking = stats.Ranking(np.array([0.2, 0.9]), np.array([True, True]))
    assert (ranking.roc_auc(), ranking.average_precision()) == (None, None)
    assert (ranking.curve(1)[-1].precision, ranking.curve()[0].false_positive_rate) == (None, None)
    assert stats.precision_at(0, 0.9, 0) is None
    assert stats.learn_then_test(np.array([np.nan]), np.array([0.0]), 0.05) is None


def test_the_interval_of_precision_at_a_prevalence_covers():
    random, covered = np.random.default_rng(0), 0
    for _ in range(500):
        recall, wrongly, cases = (
            random.uniform(0.3, 1),
            random.uniform(0, 0.2),
            random.integers(30, 500),
        )
        ends = (count_interval(random.binomial(cases, rate), cases) for rate in (recall, wrongly))
        low, high = stats.precision_interval_at(0.01, *ends)
        covered += low <= 0.01 * recall / (0.01 * recall + 0.99 * wrongly) <= high
    assert covered >= 0.95 * 500


def test_fishers_test_and_holms_correction_against_libraries():
    random, found = np.random.default_rng(0), []
    for size in random.integers(20, 300, 20):
        inside = np.arange(size) < size // 3
        errors = random.random(size) < 0.1 + 0.2 * inside
        table = [[np.sum(side & errors), np.sum(side & ~errors)] for side in (inside, ~inside)]
        found.append(stats.excess_of(inside, errors.astype(float)).p)
        assert found[-1] == pytest.approx(scipy.stats.fisher_exact(table, "greater").pvalue)
    assert stats.holm(np.array(found)) == pytest.approx(multipletests(found, method="holm")[1])


@pytest.mark.parametrize("queue", [1, 8])
def test_equal_groups_seldom_raise_an_alarm(queue):
    random, alarms, uncorrected = np.random.default_rng(0), 0, 0
    clusters = np.repeat(np.arange(240), queue)
    for _ in range(150):
        group, errors = random.integers(6, size=240)[clusters], (random.random(240) < 0.3)[clusters]
        tests = [stats.excess_of(group == at, errors * 1.0, clusters) for at in range(6)]
        p = np.array([each.p for each in tests])
        alarms += stats.holm(p).min() < stats.SIGNIFICANT
        uncorrected += p.min() < stats.SIGNIFICANT
    assert alarms <= 0.05 * 150 < uncorrected


@pytest.mark.parametrize(
    ("base", "slope", "levels", "queues"),
    [
        (0, 0.3, 10**6, False),  # Calibrated.
        (0.055, 0, 10**6, False),  # Just too often wrong at every threshold: the hardest case.
        (0.01, 0.2, 5, False),  # Many ties.
        (0.055, 0, 10**6, True),  # Queues of 1 to 9 posts, which are all right or all wrong.
        (0, 0.15, 10**6, True),
    ],
)
def test_the_promise_is_broken_in_at_most_one_trial_in_twenty(base, slope, levels, queues):
    random, trials, made, broken = np.random.default_rng(0), 200, 0, 0
    for _ in range(trials):
        confidence = random.integers(levels, size=800) / (levels - 1)
        errors = random.random(800) < base + slope * (1 - confidence) ** 2
        unread = random.random(800) < 0.05
        confidence[unread], errors[unread] = np.nan, True
        rows = np.repeat(np.arange(800), random.integers(1, 10, 800) if queues else 1)
        found = stats.learn_then_test(
            confidence[rows], errors[rows] * 1.0, 0.05, rows if queues else None
        )
        if isinstance(found, stats.Promise):
            taken = np.linspace(0, 1, min(levels, 2001))
            truth = np.mean(base + slope * (1 - taken[taken >= found.threshold]) ** 2)
            assert found.error < found.bound <= 0.05
            made, broken = made + 1, broken + (truth > 0.05)
    assert broken <= 0.05 * trials
    assert base > 0.05 or made > 0.5 * trials


def test_it_begins_where_it_could_pass_and_stops_at_the_first_failure():
    confidence, errors = np.repeat([0.99, 0.9, 0.8, 0.7], [10, 90, 20, 2000]), np.zeros(2120)
    errors[[0, 100, 101, 102]] = 1
    found = stats.learn_then_test(confidence, errors, 0.05)
    assert (found.threshold, found.cases, found.error) == (0.9, 100, 0.01)
    exact = scipy.stats.binomtest(1, 100, alternative="less").proportion_ci().high
    assert found.bound == pytest.approx(exact)


@pytest.mark.parametrize(
    ("cases", "wrong", "more"),
    [(58, 0, 1), (20, 0, 39), (10, 1, 83), (100, 2, 57), (100, 30, None), (20, 20, None)],
)
def test_how_many_more_cases_it_would_take(cases, wrong, more):
    found = stats.learn_then_test(np.full(cases, 0.9), 1.0 * (np.arange(cases) < wrong), 0.05)
    assert (found.error, found.growth and round(found.growth * cases)) == (wrong / cases, more)
