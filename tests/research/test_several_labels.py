"""Runs on a set whose posts have several labels, some of them unknown."""

from research.evaluations import marks
from research.models import Evaluation
from research.pairs.figures import compare_runs
from tests.research.comparison.rated import make_labelled
from tests.research.pairs.paired import run_of

KEYS = ["a + b?", "a + b", "b?"]


def test_a_run_is_right_where_it_fits_what_the_key_knows(policy):
    case_set = make_labelled(policy, KEYS, multi_label=True)
    first = run_of(case_set, ["a + b", "a", "c"])
    second = run_of(case_set, ["a", "a + b", "b"], "other")
    result = compare_runs(first, second)
    assert (result.fixed, result.broken, result.counts.still_right) == (["L0001", "L0002"], [], 1)

    evaluation = Evaluation(run=first)
    found = {
        each.title: (each.correct, each.total) for each in marks.breakdown_of(evaluation).clauses
    }
    assert found == {"a": (2, 2), "b": (0, 1), "c": (0, 1), "(none)": (0, 1)}
    first.episodes.get(case__key="L0000").decisions.update(expected="c")  # Since corrected.
    rows = marks.rows_of(first.episodes.filter(case__key="L0000"))
    assert (rows[0].only.correct, rows[0].only.error) == (True, "")
