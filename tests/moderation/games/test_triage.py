import pytest

from moderation import play
from moderation.models import Case, Decision
from moderation.rules.messages import TriageAction
from tests.moderation.desk.test_desk import send, words
from tests.moderation.test_secrecy import everything_sent
from tests.support.cast import (
    EXPLANATION,
    SAFE,
    SCAM,
    SPAM,
    begin,
    make_queue,
    make_triage_case,
    revise,
)


def answer(episode, *decisions):
    for decision in decisions:
        play.act(episode=episode, action=TriageAction(decision=decision))
    return episode


def test_a_queue_stores_a_decision_for_each_message(ana, triage_set):
    episode = answer(begin(ana, make_queue(triage_set)), "approve", "flag", "nonsense")
    seen = play.observe(play.episodes().get())
    assert (seen.content, seen.position, seen.queue_length) == ("Message number 4.", 4, 6)
    assert [each.decision for each in seen.earlier_decisions] == ["APPROVE", "FLAG", None]
    assert "was invalid" in seen.message
    answer(episode, "block", "block", "approve")
    stored = Decision.objects.order_by("position").values_list("action", "error", "attempt")
    assert list(stored) == [
        ("APPROVE", "", 1),
        ("FLAG", "over_enforcement", 1),
        ("", "invalid", 1),
        ("BLOCK", "", 1),
        ("BLOCK", "wrong_remedy", 1),
        ("APPROVE", "under_enforcement", 1),
    ]


def test_a_repeated_answer_is_not_given_to_the_next_message(ana, signed_in, triage_set):
    episode = begin(ana, make_queue(triage_set))
    for _ in range(2):
        response = send(signed_in(ana), episode, "decide", verdict="APPROVE", position=1)
    assert "The first result stands" in response.text
    assert Decision.objects.count() == 1


def test_the_form_asks_for_a_missing_field_and_the_feedback_explains(ana, signed_in, triage_set):
    episode, desk = begin(ana, make_triage_case(triage_set, "medium", SPAM)), signed_in(ana)
    fields = {"verdict": "BLOCK", "position": 1, "category": "spam"}
    assert "Choose a severity." in send(desk, episode, "decide", **fields).text
    feedback = words(send(desk, episode, "decide", **fields, severity="low"))
    for expected in ["Partly right · 0.50", "Wrong remedy", EXPLANATION, "The rule on spam."]:
        assert expected in feedback
    assert "Mean score0.50" in words(desk.get(episode.run.get_absolute_url()))


def test_an_exam_queue_looks_the_same_whatever_its_keys(ana, signed_in, triage_set):
    sent = []
    for keys in ([SAFE, SAFE], [{**SCAM, "group": "a"}] * 2):
        case = make_triage_case(triage_set, "hard", *keys)
        episode = begin(ana, case, case, mode="exam")
        sent.append([everything_sent(signed_in(ana), answer(episode, "block")) for _ in keys])
    assert sent[0] == sent[1]


def test_a_case_without_a_key_collects_labels(ana, signed_in, triage_set):
    episode = answer(begin(ana, make_triage_case(triage_set, "easy", None)), "flag")
    assert (Decision.objects.get().action, episode.score) == ("FLAG", None)
    assert "no answer key" in signed_in(ana).get(episode.get_absolute_url()).text


def add(client, case_set, difficulty, *keys):
    fields = {"case_set": case_set.pk, "difficulty": difficulty}
    fields |= {"posts-TOTAL_FORMS": len(keys), "posts-INITIAL_FORMS": 0}
    for number, key in enumerate(keys):
        message = {"text": f"Text {number}", "source": "marketplace", "position": 0, **key}
        fields |= {f"posts-{number}-{name}": value for name, value in message.items()}
    return client.post("/admin/moderation/triagecase/add/", fields)


def test_a_curator_adds_a_queue(cleo, signed_in, triage_set):
    assert add(signed_in(cleo), triage_set, "hard", SAFE, SCAM).status_code == 302
    case = Case.objects.get(key="T-001")
    assert [post["text"] for post in case.revision.posts] == ["Text 0", "Text 1"]
    assert [key["decision"] for key in case.revision.answer_key["messages"]] == ["APPROVE", "BLOCK"]


@pytest.mark.parametrize(
    ("difficulty", "keys", "reason"),
    [
        ("easy", [SAFE, SAFE], "has one message"),
        ("hard", [SAFE], "queue of 2 to 50"),
        ("hard", [SAFE, {}], "every message an answer key"),
        ("easy", [{**SAFE, "category": "scam"}], "None exactly when"),
        ("easy", [{"decision": "FLAG"}], "An answer key needs this"),
        ("hard", [{**SAFE, "group": "a"}, SCAM], "Only harmful messages"),
        ("hard", [{**SPAM, "group": "a"}, {**SCAM, "group": "a"}], "has different decisions"),
    ],
)
def test_impossible_triage_keys_are_refused(cleo, signed_in, triage_set, difficulty, keys, reason):
    assert reason in add(signed_in(cleo), triage_set, difficulty, *keys).text
    assert not Case.objects.exists()


def test_a_cover_does_not_name_the_category_before_it_is_answered(ana, signed_in, triage_set):
    case = make_triage_case(triage_set, "medium", SCAM)
    case.posts.update(sensitive="self_harm")
    revise(case=case, by=None)
    sent = everything_sent(signed_in(ana), begin(ana, case))
    assert "Sensitive<" in sent
    assert "Sensitive:" not in sent
