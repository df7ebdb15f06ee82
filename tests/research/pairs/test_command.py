import json

import pytest
from django.core.management import CommandError
from django.utils import timezone

from moderation.models import Run
from research.models import Evaluation
from tests.research.comparison.rated import make_labelled
from tests.research.pairs.paired import run_of
from tests.support.commands import command


@pytest.fixture
def baseline(policy):
    return run_of(make_labelled(policy, "a" * 10), "a" * 8 + "..", name="main")


def gate(*runs):
    try:
        return 0, command("compare", "--runs", *runs, "--fail-on-regression")[1]
    except CommandError as error:
        return error.returncode, str(error)


@pytest.mark.parametrize(
    ("answers", "status", "cause"),
    [
        ("bbbbbaaa", 0, "no regression (p = 0.062)"),
        ("bbbbbbaa", 1, "is worse than"),
        ("xxx###aa", 1, "is worse than"),
        ("bbbbbba!", 1, "is worse than"),
        ("aaaaaaa!", 2, "1 failed call"),
        ("!!!!!!!!", 2, "no case in common: the first decided 8 and the second 0, and 8 calls"),
        ("........aa", 2, "no case in common"),
    ],
)
def test_the_gate(baseline, answers, status, cause):
    found, said = gate(baseline.pk, run_of(baseline.case_set, answers).pk)
    assert (found, cause in said) == (status, True), said


def test_the_gate_does_not_pass_what_it_cannot_judge(baseline):
    second = run_of(baseline.case_set, "aaa")
    Evaluation.objects.create(run=second, status="cancelled")
    for runs in [(baseline.pk, second.pk), (second.pk, baseline.pk)]:
        assert gate(*runs) == (2, f"Run {second.pk} is not finished.")
    assert gate(run_of(baseline.case_set, "a!!!!!!!").pk, baseline.pk)[0] == 2
    assert gate(baseline.pk, "9" * 30) == (2, f"There is no run {'9' * 30}.")
    for flags, cause in [([], "give --set"), (["--set=labels", "--fail-on-regression"], "--runs")]:
        with pytest.raises(CommandError, match=cause):
            command("compare", *flags)


def test_a_name_may_be_all_digits(baseline):
    build = run_of(baseline.case_set, "ab", name="4071925")
    Run.objects.update(closed_at=timezone.now())
    result = command("compare", "--set", "labels", "--runs", baseline.pk, "4071925", "--json")[0]
    assert json.loads(result)["second"]["run_id"] == build.pk


def test_a_name_stands_for_its_newest_finished_run(baseline):
    newer, excluded, unfinished = (run_of(baseline.case_set, "ab", name="main") for _ in range(3))
    Run.objects.exclude(pk=unfinished.pk).update(closed_at=timezone.now())
    Run.objects.filter(pk=excluded.pk).update(excluded=True)
    runs = ["--runs", "main", baseline.pk]
    result = json.loads(command("compare", "--set", "labels", *runs, "--json")[0])
    assert (result["first"]["run_id"], result["fixed"]) == (newer.pk, ["L0001"])
    text = command("compare", "--set", "labels", *runs)[0]
    assert "Fixed: 1 (L0001)" in text
    assert "decided 6 cases that the other did not" in text
    with pytest.raises(CommandError, match="give a set"):
        command("compare", *runs)
