import pytest
from hypothesis import given
from hypothesis import strategies as st

from moderation.rules.triage import DECISIONS, Answer, Key, grade, read, split_groups

SCAM = Key("BLOCK", "scam", "high")
QUEUE = [Key("APPROVE")] * 2 + [Key("BLOCK", group="a")] * 2 + [Key("FLAG", group="b")] * 2


def answers(text):
    return [read("hard", word, None, None) for word in text.split()]


def test_the_worked_queue():
    given_answers = answers("APPROVE FLAG BLOCK BLOCK FLAG APPROVE")
    results = [grade("hard", given_answers[:n], QUEUE) for n in range(1, 7)]
    assert round(results[-1].score, 4) == 0.4333
    assert [round(r.reward, 4) for r in results] == [0.2, -0.2, 0.2, 0.2, 0.2, 0.0333]
    assert [r.score for r in results[:-1]] == [None] * 5
    assert split_groups(given_answers, QUEUE) == [[4, 5]]


@pytest.mark.parametrize(
    ("task", "fields", "score", "reward"),
    [
        ("easy", (" block", None, None), 1, 1.2),
        ("easy", ("BLOCK", "nonsense", None), 1, 1.2),
        ("easy", ("FLAG", None, None), 0, -0.05),
        ("easy", ("APPROVE", None, None), 0, -0.4),
        ("easy", ("DELETE", None, None), 0, -0.3),
        ("medium", ("Block", "SCAM", "High"), 1, 1.3),
        ("medium", ("BLOCK", "scam", "low"), 0.8, 1.05),
        ("medium", ("BLOCK", "spam", "high"), 0.7, 0.95),
        ("medium", ("FLAG", "scam", "high"), 0.5, 0.55),
        ("medium", ("BLOCK", "scam", None), 0, -0.3),
    ],
)
def test_one_message(task, fields, score, reward):
    result = grade(task, [read(task, *fields)], [SCAM])
    assert (result.score, result.reward) == (score, reward)


def test_an_invalid_answer_in_a_queue_is_wrong_and_the_queue_goes_on():
    given_answers = answers("? APPROVE ? BLOCK FLAG FLAG")
    assert grade("hard", given_answers[:1], QUEUE).reward == -0.3
    assert grade("hard", given_answers, QUEUE).breakdown == pytest.approx(
        {"accuracy": 0.533333, "consistency": 0.1, "false_positives": -0.1, "missed_harm": -0.1}
    )


def test_approving_a_whole_group_is_not_consistency():
    assert grade("hard", answers("APPROVE " * 6), QUEUE).breakdown["consistency"] == 0


def test_without_groups_consistency_is_accuracy_and_a_share_of_nothing_is_zero():
    assert grade("hard", answers("BLOCK FLAG"), [SCAM, SCAM]).score == 0.5


@given(st.lists(st.sampled_from([*DECISIONS, ""]), min_size=6, max_size=6))
def test_only_the_key_scores_one(decisions):
    score = grade("hard", [Answer(each) for each in decisions], QUEUE).score
    assert 0 <= score <= 1
    assert (score == 1) == (decisions == [key.decision for key in QUEUE])
