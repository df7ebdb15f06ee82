"""What a comparison opens with, and what it says beside it."""

import json

import pytest

from moderation.models import CaseRevision, Decision, Disclosure
from research.comparison import snapshots, wording
from research.comparison.choices import Choices
from research.comparison.results import Gap
from research.comparison.snapshots import compare
from research.models import Snapshot
from tests.research.comparison.rated import make_labelled, make_study, rate
from tests.research.comparison.test_comparison import command, player

PAGE = "/research/sets/labels/"


def test_people_are_not_ranked_by_a_key_that_they_may_have_made(policy):
    case_set = make_labelled(policy, "ab" * 50)
    rate(case_set, "ana", "ab" * 50)
    rate(case_set, "ben", "ba" * 10 + "ab" * 40)
    rate(case_set, "robo", "ba" * 10 + "ab" * 40, "agent")
    result = compare(case_set)
    assert result.against_people[0].accuracy.difference == pytest.approx(-0.1)
    assert (result.key_is_independent, result.summary_measure) == (False, "agreement")
    assert result.summary == (
        "robo agrees with your moderators 90% of the time, and they agree with each other 80%: "
        "it is 10 points ahead of them (95% interval 5 to 15) on 100 shared cases."
    )
    assert "accuracy flatters them" in " ".join(result.notes)


@pytest.mark.parametrize("fields", [{"independent_key": True}, {"labelled_by": "model"}])
def test_an_independent_key_opens_with_accuracy_until_it_is_changed(policy, fields):
    case_set = make_study(policy, **fields)
    assert compare(case_set).summary.startswith("robo is 27 points behind your moderators")
    assert "flatter" not in " ".join(compare(case_set).notes)
    CaseRevision.objects.filter(case__key="L0000").update(answer_key={"verdict": "b", "clause": ""})
    assert compare(case_set).summary.startswith("robo agrees with")
    assert compare(case_set, Choices(key="original")).summary_measure == "accuracy"


def test_a_key_that_one_of_the_people_edited_is_not_independent(policy, ana, cleo):
    case_set = make_study(policy, independent_key=True)
    Decision.objects.filter(player__name="ben").update(player=ana.player)
    edit = CaseRevision.objects.filter(case__key="L0000")
    edit.update(number=2, created_by=cleo)
    assert compare(case_set).key_is_independent
    edit.update(created_by=ana)
    assert not compare(case_set).key_is_independent


def test_four_to_none_in_a_hundred_is_no_lead(policy):
    case_set = make_labelled(policy, "a" * 100, independent_key=True)
    rate(case_set, "ana", "b" * 4 + "a" * 96), rate(case_set, "robo", "a" * 100, "agent")
    result = compare(case_set)
    assert result.pairs[0].difference_interval == pytest.approx((-0.0857, 0.0072), abs=5e-5)
    assert result.summary == (
        "robo cannot be told apart from your moderators "
        "(95% interval 0.7 points behind to 9 ahead) on 100 shared cases."
    )


@pytest.mark.parametrize(
    ("interval", "words"),
    [
        ((0.00007, 0.02), "is 1 point ahead of them (95% interval under 0.1 to 2)"),
        ((-0.01, 0.004), "(95% interval 1 point behind to 0.4 ahead)"),
        ((-0.00007, 0.03), "(95% interval under 0.1 points behind to 3 ahead)"),
    ],
)
def test_points_are_given_to_a_tenth_at_most(interval, words):
    figures = {"cases": 50, "agent": 0.51, "people": 0.5, "difference": 0.01, "mostly_on": None}
    assert words in wording._gap(Gap(measure="accuracy", interval=interval, **figures), "them")


@pytest.mark.parametrize(("low", "is_named"), [(0.01, True), (-0.01, False)])
def test_a_clause_is_named_only_as_the_cause_of_a_clear_gap(low, is_named):
    figures = {"cases": 50, "agent": 0.6, "people": 0.5, "difference": 0.1, "mostly_on": "Spam"}
    gap = Gap(measure="accuracy", interval=(low, 0.2), **figures)
    assert ("mostly on “Spam”" in wording._gap(gap, "them")) == is_named


def test_several_models_get_one_sentence_and_a_table(policy, rhea, signed_in):
    case_set = make_study(policy)
    rate(case_set, "keen", "abc" * 16, "agent"), rate(case_set, "brief", "abc", "agent")
    response = signed_in(rhea).get(PAGE)
    assert [row.player.name for row in response.context["standings"]] == ["keen", "robo", "brief"]
    assert "Each model against your moderators" in response.text
    for text in (response.text, command("compare", "--set", "labels")):
        assert "keen, the highest placed of 3 models, agrees with your moderators" in text
        assert text.count("agrees with your moderators") == 1


def test_a_model_that_played_a_few_cases_is_compared_on_those(policy):
    case_set = make_labelled(policy, "a" * 40 + "b" * 160)
    for name in ("ana", "ben"):
        rate(case_set, name, "a" * 40 + ("b" if name == "ana" else "a") * 160)
    rate(case_set, "robo", "a" * 40, "agent")
    result = compare(case_set)
    assert "each other 100%: it cannot be told apart" in result.summary
    assert result.notes[0].startswith("robo decided 40 of the 200 cases.")
    assert "robo was graded on has the key “a”" in result.notes[1]


def test_a_blocked_post_is_not_right_and_shows_wherever_an_invalid_answer_does(
    policy, rhea, signed_in
):
    case_set, client = make_labelled(policy, "ab" * 5), signed_in(rhea)
    rate(case_set, "robo", "###x!!abab", "agent")
    (robo,) = json.loads(command("compare", "--set", "labels", "--json"))["players"]
    counts = [robo[name] for name in ("graded", "correct", "invalid", "blocked", "errors")]
    assert (counts, robo["accuracy"]) == ([8, 4, 1, 3, 2], 0.5)
    report = command("compare", "--set", "labels")
    assert "robo agent 8 1 3 2 0.500" in " ".join(report.split())
    assert "1 invalid answer and 3 blocked posts" in report
    assert "Counting its 2 as wrong, robo would get 40% right, against 50% without" in report
    page = client.get(PAGE)
    (matrix,) = page.context["matrices"]["agent"]
    assert matrix.heads == ["a", "b", "Invalid", "Blocked"]
    assert [[c.count for c in cells] for _, cells in matrix.rows] == [[2, 0, 0, 2], [0, 2, 1, 1]]
    assert ">3 blocked</a>" in page.text
    for show, count in [("blocked", 3), ("invalid", 1), ("wrong", 4)]:
        listed = client.get(f"{PAGE}cases/", {"show": show})
        assert listed.context["page"].paginator.count == count
        assert listed.text.count("<bdi>Blocked</bdi>") == (0 if show == "invalid" else 3)


def test_a_snapshot_of_the_first_release_is_worked_out_again(policy, monkeypatch):
    monkeypatch.setattr(snapshots, "LARGE", 1)
    case_set = make_labelled(policy, "a" * 10)
    rate(case_set, "ana", "a" * 9 + "b")
    stamp = "2:" + snapshots.stamp_of(case_set).partition(":")[2]
    Snapshot.objects.create(case_set=case_set, stamp=stamp, results={"current": "{}"})
    assert snapshots.stored(case_set) is None
    interval = player(compare(case_set), "ana").accuracy_interval
    assert interval == pytest.approx((0.5550, 0.9975), abs=5e-5)


def test_whoever_is_shown_an_example_has_seen_its_key(policy, rhea, signed_in):
    make_study(policy)
    for path in (PAGE, f"{PAGE}cases/"):
        Disclosure.objects.all().delete()
        context = signed_in(rhea).get(path).context
        shown = context["comparison"].examples if path == PAGE else context["examples"]
        seen = Disclosure.objects.filter(user=rhea).values_list("case__key", flat=True)
        assert set(seen) == {each.case_id for each in shown} != set()
