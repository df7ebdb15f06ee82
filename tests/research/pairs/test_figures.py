import pytest
from django.core.exceptions import ValidationError

from moderation import play
from moderation.models import Decision, Run
from moderation.rules.messages import TriageAction
from moderation.splits import split_of
from players.agents import ModelSpec
from precedents.models import PolicyVersion
from research.models import Evaluation
from research.pairs.figures import compare_runs
from tests.research.comparison.rated import make_labelled
from tests.research.pairs.paired import run_of
from tests.support.cast import SAFE, begin, make_set, make_triage_case


def table(policy, both, only_first, only_second, neither):
    case_set = make_labelled(policy, "a" * (both + only_first + only_second + neither))
    first = "a" * (both + only_first) + "b" * (only_second + neither)
    second = "a" * both + "b" * only_first + "a" * only_second + "b" * neither
    return run_of(case_set, first), run_of(case_set, second)


def test_agrestis_table_gives_the_published_interval_and_p(policy):
    first, second = table(policy, 794, 86, 150, 570)
    result = compare_runs(first, second)
    assert (result.shared_cases, len(result.fixed), len(result.broken)) == (1600, 150, 86)
    assert (result.first.accuracy, result.second.accuracy) == (880 / 1600, 944 / 1600)
    assert result.difference == pytest.approx(0.04)
    assert result.interval == pytest.approx((0.0212, 0.0587), abs=1e-4)
    assert result.p == pytest.approx(3.7159e-05, rel=1e-4)
    assert (result.summary.split(":")[0], result.gate) == ("It helped", "pass")
    back = compare_runs(second, first)
    assert (back.verdict, back.gate, back.broken) == ("hurt", "regression", result.fixed)


def test_four_to_none_in_a_hundred_is_too_close_to_tell(policy):
    result = compare_runs(*table(policy, 96, 0, 4, 0))
    assert result.interval == pytest.approx((-0.0072, 0.0857), abs=1e-4)
    assert (result.p, result.verdict) == (pytest.approx(0.125), "too_close")


def test_invalid_and_blocked_are_wrong_and_nothing_drops_out_unannounced(policy):
    case_set = make_labelled(policy, "aaaaab..aa", labelled_by="model")
    first, second = run_of(case_set, "aabxabaaa."), run_of(case_set, "x#aaacab!a")
    Decision.objects.update(attempt=3)
    Run.objects.update(excluded=True)
    result = compare_runs(first, second)
    assert (result.broken, result.fixed) == (["L0000", "L0001", "L0005"], ["L0002", "L0003"])
    assert (result.shared_cases, result.graded_cases, result.counts.unkeyed_changed) == (8, 6, 1)
    run = result.second
    assert (run.invalid, run.blocked, run.failed, run.unshared) == (1, 1, 1, 1)
    assert f"Run {second.pk} has 1 failed call, whose cases are left out." in result.notes
    assert "model-labelled" in result.summary
    assert result.gate == "undecided"
    assert [(s.value, s.fixed, s.broken) for s in result.slices[:2]] == [("a", 2, 2), ("b", 0, 1)]


def test_it_slices_by_an_imported_column(policy):
    case_set = make_labelled(policy, "aaaa", {"topic": ["news", "art"] * 2})
    runs = run_of(case_set, "abab"), run_of(case_set, "baaa")
    slices = compare_runs(*runs, by="topic").slices
    assert [(s.value, s.fixed, s.broken) for s in slices] == [("art", 2, 0), ("news", 0, 1)]
    with pytest.raises(ValidationError, match="clause, answer, difficulty, topic"):
        compare_runs(*runs, by="mood")


def test_a_split_narrows_the_cases_and_the_test_split_has_only_totals(policy):
    first, second = table(policy, 0, 10, 10, 0)
    whole, tune = compare_runs(first, second), compare_runs(first, second, split="tune")
    assert tune.fixed == [each for each in whole.fixed if split_of(each) == "tune"] != whole.fixed
    assert tune.first.unshared == 0
    asked_for = compare_runs(first, second, split="test")
    assert asked_for.shared_cases == 20 - tune.shared_cases
    Evaluation.objects.create(run=first, split="test", status="finished")
    for result in (asked_for, compare_runs(first, second), compare_runs(second, first)):
        assert (result.fixed, result.broken, result.slices) == (None, None, None)
        assert result.counts.fixed
        assert "L00" not in result.model_dump_json()


def test_a_queue_is_one_observation_and_its_messages_are_numbered(triage_set, ana, ben):
    queue = make_triage_case(triage_set, "hard", *[SAFE] * 8)
    runs = []
    for user, decision in [(ana, "APPROVE"), (ben, "BLOCK")]:
        episode = begin(user, queue)
        for _ in range(8):
            play.act(episode=episode, action=TriageAction(**SAFE | {"decision": decision}))
        runs.append(episode.run)
    result = compare_runs(*runs)
    assert result.broken == [f"{queue.key}#{number}" for number in range(1, 9)]
    assert (result.difference, result.interval, result.p) == (-1, None, 1)
    assert (result.verdict, result.by) == ("too_close", "clause")


def test_it_lists_what_differs_between_the_runs(policy):
    runs, old = table(policy, 1, 0, 0, 0), policy.current
    clauses = [old.clauses[0] | {"text": "A new rule."}, *old.clauses[1:]]
    draft = PolicyVersion.objects.create(
        policy=policy, based_on=old, name=old.name, summary=old.summary, clauses=clauses
    )
    Evaluation.objects.create(run=runs[1], policy_version=draft)
    for run, heat, prompt in zip(runs, (0, 1), ("Judge {text}", "Rate {text}"), strict=True):
        given = {"base_url": f"u{heat}", "sampling": {"temperature": heat}, "template": prompt}
        spec = ModelSpec(model="m", **given)
        run.player.source, run.player.identity = "model", spec.identity
    result = compare_runs(*runs)
    assert (result.first.policy, result.second.policy) == ("v1", "draft")
    assert [(each.name, each.before, each.after) for each in result.changes] == [
        ("Hateful attacks", "The rule on hate.", "A new rule."),
        ("Prompt", "Judge {text}", "Rate {text}"),
        ("endpoint", "u0", "u1"),
        ("temperature", "0", "1"),
    ]


def test_runs_that_cannot_be_compared_are_refused(policy):
    first, second = table(policy, 1, 0, 0, 0)
    elsewhere = Run.objects.create(player=first.player, case_set=make_set(policy))
    second.withheld = True
    for other, cause in [(first, "two different"), (elsewhere, "of one set"), (second, "hidden")]:
        with pytest.raises(ValidationError, match=cause):
            compare_runs(first, other)
