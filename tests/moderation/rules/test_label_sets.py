import pytest

from moderation.rules.errors import ErrorKind
from moderation.rules.label_sets import NONE, LabelSet, MultiTaxonomy, can_be_one_of_several

HARMS = MultiTaxonomy(("threat", "insult", "C++, ads"))


@pytest.mark.parametrize(
    ("applying", "unknown", "verdict", "needs_action"),
    [
        (["threat", "insult"], [], "insult + threat", True),
        ([], [], NONE, False),
        (["threat"], ["C++, ads"], "threat + C++, ads?", True),
        ([], ["threat"], "threat?", None),
    ],
)
def test_a_verdict_holds_it_all(applying, unknown, verdict, needs_action):
    labels = LabelSet.of(applying, unknown)
    assert (labels.verdict, labels.needs_action) == (verdict, needs_action)
    assert LabelSet.parse(verdict) == labels
    assert HARMS.read(verdict) == verdict


def test_order_and_case_mean_nothing_but_one_stray_label_spoils_it():
    assert HARMS.read("Threat + INSULT") == "insult + threat"
    assert HARMS.read("threat + spam") == HARMS.read("") == HARMS.read(None) == ""


@pytest.mark.parametrize(
    ("answer", "key", "error"),
    [
        ("insult + threat", "insult + threat?", None),
        ("insult", "insult + threat?", None),
        (NONE, "insult + threat?", ErrorKind.UNDER_ENFORCEMENT),
        ("insult + threat", "insult", ErrorKind.OVER_ENFORCEMENT),
        ("threat", "insult", ErrorKind.WRONG_LABEL),
        ("", NONE, ErrorKind.INVALID),
    ],
)
def test_only_the_labels_that_the_key_knows_are_graded(answer, key, error):
    assert HARMS.classify(answer, key) == error


def test_no_label_can_make_a_verdict_ambiguous():
    assert not any(map(can_be_one_of_several, ["a + b", "a +", "+ b", "why?", "(None)"]))
    assert all(map(can_be_one_of_several, ["18+", "C++", "none", "what? no"]))
