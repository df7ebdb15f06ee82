"""Seeded random tables with gaps, against other people's code and against plain loops."""

import krippendorff
import numpy as np
import pytest
import scipy.stats
from sklearn.metrics import f1_score
from statsmodels.stats import contingency_tables, inter_rater, multitest

from research import stats
from research.stats import INVALID, Ratings

SEEDS = range(40)


def random_table(seed, *, cases=None, raters=None, gaps=True):
    random = np.random.default_rng(seed)
    shape = raters or random.integers(2, 8), cases or random.integers(15, 60)
    labels = random.choice(9, random.integers(2, 6), replace=False)
    truth, noise = random.choice(labels, shape[1]), random.choice(labels, shape)
    table = np.where(random.random(shape) < random.uniform(0.2, 0.9), truth, noise).astype(float)
    table[random.random(shape) < gaps * random.uniform(0.05, 0.4)] = np.nan
    return table


def first_two(table):
    return table[:2, ~np.isnan(table[:2]).any(axis=0)].astype(int)


@pytest.mark.parametrize("level", ["nominal", "ordinal"])
def test_alpha(level):
    for table in map(random_table, SEEDS):
        ours = stats.krippendorff_alpha(Ratings.from_table(table), ordinal=level == "ordinal")
        assert ours == pytest.approx(krippendorff.alpha(table, level_of_measurement=level))


def test_fleiss_kappa_when_each_case_misses_a_different_rater():
    for seed in SEEDS:
        table = random_table(seed, raters=3 + seed % 4, gaps=False)
        raters, cases = table.shape
        table[np.random.default_rng(seed).integers(raters, size=cases), range(cases)] = np.nan
        counts = [np.bincount(each[~np.isnan(each)].astype(int), minlength=9) for each in table.T]
        ours = stats.fleiss_kappa(Ratings.from_table(table))
        assert ours == pytest.approx(inter_rater.fleiss_kappa(counts))


def test_raw_agreement():
    for table in map(random_table, SEEDS):
        given = [each[~np.isnan(each)] for each in table.T]
        shares = [(x[:, None] == x)[np.triu_indices(len(x), 1)].mean() for x in given if len(x) > 1]
        assert stats.raw_agreement(Ratings.from_table(table)) == pytest.approx(np.mean(shares))


def test_cohens_kappa_and_macro_f1():
    for seed in SEEDS:
        answers, key = first_two(random_table(seed))
        answers[: seed % 3] = INVALID
        table = np.zeros((10, 10))
        np.add.at(table, (answers, key), 1)
        kappa = inter_rater.cohens_kappa(table, return_results=False)
        assert stats.cohen_kappa(answers, key) == pytest.approx(kappa)
        f1 = f1_score(key, answers, labels=list({*key, *answers} - {INVALID}), average="macro")
        assert stats.macro_f1(answers, key) == pytest.approx(f1)


def test_mcnemar():
    for seed in SEEDS:
        a, b = np.random.default_rng(seed).random((2, 30 + seed)) < [[0.7], [0.55]]
        table = [[sum(a & b), sum(a & ~b)], [sum(~a & b), sum(~a & ~b)]]
        plain = contingency_tables.mcnemar(table, exact=False, correction=False)
        assert stats.mcnemar(a, b).chi_square == pytest.approx(plain.statistic)
        assert stats.mcnemar(a, b).exact_p == pytest.approx(
            contingency_tables.mcnemar(table).pvalue
        )


def annotator_test(people, model, epsilon):
    cases = np.flatnonzero(~np.isnan(model))
    return stats.alternative_annotator_test(
        Ratings.from_table(people), cases, model[cases].astype(int), epsilon=epsilon
    )


def test_the_alternative_annotator_test():
    outcomes = set()
    for seed in range(12):
        model, *people = random_table(seed, raters=5, cases=160)
        model[: seed * 3], people[0][:4], epsilon = INVALID, INVALID, [0.1, 0.15, 0.2][seed % 3]
        p, advantages = [], []
        for person in range(4):
            rest, scores = np.delete(people, person, axis=0).T, []
            for own, its, others in zip(people[person], model, rest, strict=True):
                if not np.isnan(own + its) and not np.isnan(others).all():
                    scores.append([sum(others == x) * (x != INVALID) for x in (own, its)])
            own, its = np.array(scores).T
            d = (own >= its) * 1 - (its >= own)
            p.append(scipy.stats.ttest_1samp(d, epsilon, alternative="less").pvalue)
            advantages.append(np.mean(its >= own))
        won, adjusted, *_ = multitest.multipletests(p, 0.05, "fdr_by")
        result = annotator_test(people, model, epsilon)
        assert [each.adjusted_p for each in result.contests] == pytest.approx(adjusted)
        assert result.advantage_probability == pytest.approx(np.mean(advantages))
        assert (result.winning_rate, result.passed) == (won.mean(), won.mean() >= 0.5)
        outcomes.add(result.passed)
    assert outcomes == {True, False}


def test_the_annotator_test_with_no_variance_or_too_few_cases():
    people = np.zeros((3, 30))
    assert annotator_test(people, np.zeros(30), 0.1).passed is True
    assert annotator_test(people, np.ones(30), 0.2).passed is False
    people[2, 0] = np.nan
    assert annotator_test(people, np.zeros(30), 0.1) == stats.AnnotatorTest(2, 1, [])
