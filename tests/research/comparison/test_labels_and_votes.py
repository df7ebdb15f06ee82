"""Several labels and unnamed votes, against scikit-learn, krippendorff and named people."""

from collections import Counter

import krippendorff
import numpy as np
import pytest
from sklearn import metrics

from moderation.models import VoteCount
from moderation.rules.label_sets import LabelSet
from research.comparison.choices import Choices
from research.comparison.figures.loading import load
from research.comparison.report import report
from research.comparison.snapshots import compare, stamp_of
from research.stats.labels import LabelGrid
from tests.research.comparison.rated import make_labelled, rate

LABELS = [f"l{number}" for number in range(10)]


def verdicts(rows):
    """From 1, 0 and NaN for unknown. A row of unknowns is no answer."""
    names = np.array(LABELS)
    return [
        "." if np.isnan(row).all() else LabelSet.of(names[row == 1], names[np.isnan(row)]).verdict
        for row in rows
    ]


def vote(case_set, *counts):
    VoteCount.objects.bulk_create(
        VoteCount(case=case, verdict=verdict, count=count)
        for case, given in zip(case_set.cases.order_by("pk"), counts, strict=True)
        for verdict, count in given.items()
    )


@pytest.mark.parametrize(("seed", "gaps"), [(0, 0), (1, 0.05), (2, 0.7)])
def test_several_labels(policy, seed, gaps):
    random = np.random.default_rng(seed)
    truth = random.random((200, len(LABELS))) < 0.3
    key, _, *people = tables = (truth ^ (random.random((5, *truth.shape)) < 0.04)).astype(float)
    for table in (key, *people):
        table[random.random(truth.shape) < gaps] = np.nan
    case_set = make_labelled(policy, verdicts(key), labels=LABELS, multi_label=True)
    answers = dict(zip(["robo", "ana", "ben", "cleo"], tables[1:], strict=True))
    for name, table in answers.items():
        rate(case_set, name, verdicts(table), "agent" if name == "robo" else "human")
    result = compare(case_set)

    assert result.labels == LABELS
    for at, each in enumerate(result.per_label):
        assert (each.known, each.positives) == (sum(key[:, at] >= 0), sum(key[:, at] == 1))
        alpha = krippendorff.alpha([p[:, at] for p in people], level_of_measurement="nominal")
        assert each.krippendorff_alpha == pytest.approx(alpha)
    for player in result.players:
        given = answers[player.name]
        known = ~np.isnan(given + key)
        f1s = []
        for at, each in enumerate(player.per_label):
            pair = key[known[:, at], at], given[known[:, at], at]
            *theirs, _ = metrics.precision_recall_fscore_support(*pair, average="binary")
            assert [each.precision, each.recall, each.f1] == pytest.approx(theirs)
            f1s.append(theirs[2])
        assert player.macro_f1 == pytest.approx(np.mean(f1s))
        assert player.micro_f1 == pytest.approx(metrics.f1_score(key[known], given[known]))
        extra, missed = ((side * (given - key) > 0).any(axis=1) for side in (1, -1))
        graded = known.any(axis=1)
        assert (player.graded, player.correct) == (sum(graded), sum(graded & ~extra & ~missed))
        assert player.exact_match == player.accuracy
        assert player.over_enforcement == sum(extra & ~missed)
        assert player.under_enforcement == sum(missed & ~extra)
        kappa = None if gaps else metrics.cohen_kappa_score(verdicts(key), verdicts(given))
        assert player.cohen_kappa == pytest.approx(kappa)
    for pair in result.pairs:
        gap = answers[result.player(pair.first).name] - answers[result.player(pair.second).name]
        shared = gap[~np.isnan(gap).all(axis=1)]
        assert pair.shared_cases == len(shared)
        assert pair.raw_agreement == pytest.approx(np.mean(~(abs(shared) > 0).any(axis=1)))

    # A whole answer is one number, which is NaN if any of its labels is unknown.
    own, *whole = tables[1:] @ 2 ** np.arange(len(LABELS))
    if gaps < 0.5:
        alike = np.where(np.isnan(whole), np.nan, own == whole)
        expected = np.nanmean(alike[:, ~np.isnan(alike).all(axis=0)], axis=0).mean()
        assert result.players[-1 if result.players[0].kind == "human" else 0].agreement == (
            pytest.approx(expected)
        )
    else:
        assert result.humans.krippendorff_alpha is None
    assert any("label unknown" in note for note in result.notes) == bool(gaps)


def test_an_invalid_answer_misses_every_label_and_is_never_right(policy):
    keys = ["a + b", "(none)", "a + b?", "b", "."]
    case_set = make_labelled(policy, keys, multi_label=True)
    rate(case_set, "robo", ["x", "#", "a + b", "a + b", "a"], "agent")
    result = compare(case_set)
    (robo,) = result.players
    assert (robo.graded, robo.correct, robo.confusion) == (4, 1, [])
    counts = [
        (s.cases, s.true_positives, s.false_positives, s.false_negatives) for s in robo.per_label
    ]
    assert counts == [(4, 1, 1, 1), (3, 1, 0, 1), (4, 0, 0, 0)]
    assert (robo.per_label[2].f1, robo.macro_f1) == (None, pytest.approx((1 / 2 + 2 / 3) / 2))
    answers = [each.value for each in compare(case_set, Choices(by="answer")).slices[0].slices]
    assert answers == ["(none)", "a + b", "a + b?", "b"]
    assert load(case_set).legend.columns[1].values[-1] == "(blank)"
    assert "robo b 3 1.000 0.025 to 1.000 0.500" in " ".join(report(result).split())


def test_the_interval_of_f1_covers_it():
    grid = LabelGrid(["a"], np.array([[False], [True]]), np.ones((2, 1), bool))
    random, chances, covered = np.random.default_rng(0), [0.7, 0.04, 0.02, 0.24], []
    for _ in range(500):
        low, high = grid.scores(*np.divmod(random.choice(4, 60, p=chances), 2))[0].f1_interval
        covered.append(low <= 0.48 / 0.54 <= high)
    assert np.mean(covered) >= 0.94


@pytest.mark.parametrize("ordinal", [False, True])
def test_votes_count_as_the_same_ratings_by_named_people_would(policy, ordinal):
    random = np.random.default_rng(3)
    key = random.choice(list("abc"), 50)
    robo, *people = np.where(
        random.random((7, 50)) < 0.5, key, random.choice(list("abc."), (7, 50))
    )
    case_set = make_labelled(policy, key.tolist(), ordinal=ordinal)
    rate(case_set, "robo", robo.tolist(), "agent")
    named = [rate(case_set, f"p{at}", each.tolist()) for at, each in enumerate(people)]
    expected = compare(case_set)

    for each in named[3:]:
        each.runs.all().delete()
    vote(case_set, *(Counter("".join(given).replace(".", "")) for given in np.array(people[3:]).T))
    found = compare(case_set)

    others = {"raters", "votes"}
    assert found.humans.model_dump(exclude=others) == pytest.approx(
        expected.humans.model_dump(exclude=others)
    )
    assert (found.humans.raters, len(found.players)) == (3, 4)
    for each in found.players:
        assert each.agreement == pytest.approx(expected.player(each.id).agreement)
    ours, theirs = found.against_people[0], expected.against_people[0]
    assert (ours.majority_agreement, ours.splits) == (theirs.majority_agreement, theirs.splits)
    assert ours.accuracy.people == pytest.approx(theirs.accuracy.people)
    assert ours.agreement.people == pytest.approx(theirs.agreement.people)
    contests = [[c.p for c in each.alternative_annotator.contests] for each in (ours, theirs)]
    assert contests[0] == pytest.approx(contests[1][:3])
    assert found.disputed.total == expected.disputed.total > 0


def test_votes_alone(policy):
    case_set = make_labelled(policy, "abaa")
    before = stamp_of(case_set)
    vote(case_set, {"a": 3, "b": 0}, {"b": 3}, {"a": 4, "b": 2}, {"a": 1, "b": 2})
    assert stamp_of(case_set) != before
    result = compare(case_set)
    assert (result.humans.raters, result.humans.ratings, result.players) == (0, 15, [])
    counts = np.array([[3, 0], [0, 3], [4, 2], [1, 2]])
    alpha = krippendorff.alpha(value_counts=counts, level_of_measurement="nominal")
    assert result.humans.krippendorff_alpha == pytest.approx(alpha)
    assert [each.votes for each in result.disputed.cases] == [{"b": 2, "a": 1}]
    assert "15 unnamed votes, on 4 shared cases: raw agreement 0.700" in report(result)

    rate(case_set, "robo", "abab", "agent")
    VoteCount.objects.filter(count__gt=0).update(count=2_000_000_000)
    result = compare(case_set)
    assert (result.humans.ratings, result.players[0].agreement) == (12_000_000_000, 0.75)
    assert result.humans.krippendorff_alpha == pytest.approx(1 / 3)
    assert "do not say who voted" in result.against_people[0].alternative_annotator.missing
