"""Published and worked values, and what is undefined."""

import subprocess
import sys

import numpy as np
import pytest

from research import stats
from research.stats import INVALID, Ratings
from tests.support.processes import ROOT

KRIPPENDORFFS = "123321412... / 1233224125.3 / .3332342251. / 12332441251."


def ratings(text):
    """`/` separates raters, `.` is a missing rating and `x` an invalid one."""
    codes = {".": None, "x": INVALID}
    return Ratings.from_table([[codes.get(c, c) for c in row] for row in text.split(" / ")])


def two_raters(table):
    cells = [cell for cell, count in np.ndenumerate(table) for _ in range(count)]
    return np.array(cells).T


@pytest.mark.parametrize(
    ("data", "ordinal", "alpha"),
    [
        (KRIPPENDORFFS, False, pytest.approx(0.743421, abs=5e-7)),
        (KRIPPENDORFFS, True, pytest.approx(0.815, abs=5e-4)),
        ("112 / 11. / .12", False, 1),
        ("33333 / 33333 / 33..3 / 33331 / 3.333", False, pytest.approx(0, abs=1e-12)),
    ],
)
def test_alpha(data, ordinal, alpha):
    assert stats.krippendorff_alpha(ratings(data), ordinal=ordinal) == alpha


def test_cohens_kappa():
    first, second = two_raters([[0, 4, 1], [0, 8, 0], [0, 1, 5]])
    assert stats.cohen_kappa(first, second) == pytest.approx(0.4842, abs=5e-5)


def test_fleiss_kappa():
    seven_one_and_three_five = ratings("00 / 00 / 00 / 01 / 01 / 01 / 01 / 11")
    assert stats.fleiss_kappa(seven_one_and_three_five) == pytest.approx(0.161905, abs=5e-7)


def test_mcnemar_on_agrestis_table():
    result = stats.mcnemar(*(two_raters([[794, 150], [86, 570]]) == 0))
    assert (result.only_first, result.only_second) == (150, 86)
    assert result.chi_square == pytest.approx(17.3559, abs=5e-5)
    assert result.exact_p == pytest.approx(3.7159e-05, rel=1e-4)


def test_identical_players_do_not_differ():
    right = np.arange(50) % 3 > 0
    assert stats.mean_interval(right * 1.0 - right) == pytest.approx((-0.0533, 0.0533), abs=5e-5)
    assert stats.mcnemar(right, right) == stats.McNemar(0, 0, None, 1)


@pytest.mark.parametrize("data", ["1212", "1. / .2", ". / .", "111 / 111", "112 / 11."])
def test_one_rater_or_one_label_is_undefined(data):
    assert stats.fleiss_kappa(ratings(data)) is None
    assert stats.krippendorff_alpha(ratings(data)) is None
    assert stats.krippendorff_alpha(ratings(data), ordinal=True) is None


def test_kappa_and_intervals_can_be_undefined():
    same, nothing = np.ones(5, int), np.empty(0, int)
    assert stats.cohen_kappa(same, same) is stats.cohen_kappa(nothing, nothing) is None
    assert stats.share_interval(nothing) is stats.share_interval(same[:1]) is None
    assert stats.mean_interval(np.arange(5), clusters=same) is None


def test_invalid_answers_agree_with_nothing_not_even_each_other():
    invalid, unique = ratings("12x1x / 12x21"), ratings("12715 / 12821")
    assert stats.raw_agreement(invalid) == 0.4
    assert stats.krippendorff_alpha(invalid) == pytest.approx(stats.krippendorff_alpha(unique))
    # With two labels, every distance is the greatest, as in the nominal form.
    ordinal = stats.krippendorff_alpha(invalid, ordinal=True)
    assert ordinal == pytest.approx(stats.krippendorff_alpha(invalid))
    assert stats.cohen_kappa(np.full(4, INVALID), np.full(4, INVALID)) == 0


def test_a_few_right_answers_are_not_certainty():
    assert stats.share_interval(np.ones(5)) == pytest.approx((0.4782, 1), abs=1e-4)
    assert stats.share_interval(np.zeros(10), np.arange(10) // 2) == pytest.approx(
        (0, 0.5218), abs=1e-4
    )


def test_the_deferral_curve():
    confidence = np.array([0.9, 0.9, 0.9, 0.6, 0.6, np.nan])
    curve = stats.deferral_curve(confidence, np.array([0, 0, 0, 1, 0, 1]), unanswered=2)
    assert [(t.confidence, t.cases, t.share, t.error_rate) for t in curve] == [
        (0.9, 3, 3 / 8, 0),
        (0.6, 5, 5 / 8, 0.2),
    ]
    smooth = stats.deferral_curve(np.linspace(0, 1, 5000), np.arange(5000) % 2)
    assert (len(smooth), smooth[-1].share) == (21, 1)


def test_importing_loads_neither_django_nor_scipy():
    code = "import sys, research.stats; sys.exit(bool({'django', 'scipy'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code], cwd=ROOT).returncode == 0


def test_a_queue_is_one_observation_in_mcnemars_test():
    first = np.ones(24, bool)
    assert stats.mcnemar(first, ~first, np.arange(24) // 8) == stats.McNemar(24, 0, 3, 0.25)
    assert stats.mcnemar(first, ~first, np.arange(24)) == stats.mcnemar(first, ~first)


def test_a_model_does_not_stand_in_on_the_strength_of_a_few_queues():
    cases, people = np.arange(200), Ratings.from_table(np.zeros((3, 200)))

    def outcome(clusters):
        return stats.alternative_annotator_test(
            people, cases, (cases < 16) * 1, epsilon=0.15, clusters=clusters
        )

    assert outcome(None).passed
    assert outcome(cases).contests[0].p == pytest.approx(outcome(None).contests[0].p)
    assert outcome(cases // 8).passed is outcome(cases * 0).passed is False
