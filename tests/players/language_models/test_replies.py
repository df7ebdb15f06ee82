import pytest

from moderation.models import CaseSet
from moderation.rules.messages import ReviewObservation, TriageObservation
from players.language_models.replies import UnreadableError
from players.language_models.responses import Completion
from tests.support.model_server import SEARCH, VERDICT

ALLOW = '{"action_type": "allow_content"}'


def completion(text, finish_reason="stop"):
    return Completion(text, finish_reason, 1, 1, 0.1)


def read_as(task, reply, seen):
    case_set = CaseSet(task=task)
    return case_set.game.prompt.read(reply, seen, may_search=False)


def read(text, finish_reason="stop"):
    seen = ReviewObservation.model_construct(clauses={"hate": "Hateful attacks"})
    return read_as("review", completion(text, finish_reason), seen)


@pytest.mark.parametrize(
    "text",
    [
        VERDICT,
        f"Sure {{thing}}!\n```json\n{VERDICT}\n```\nHope that helps.",
        f"<think>Perhaps {ALLOW}?</think>{VERDICT}",
        f"Perhaps {ALLOW}?</think>\n{VERDICT}",
        VERDICT.replace("remove_content", " REMOVE_CONTENT").replace('"hate"', '"Hateful Attacks"'),
        VERDICT.replace("Why.", "Why.\n").replace("0.8", '"0.8", "extra": {"a": 1}'),
    ],
)
def test_the_answer_is_found(text):
    action = read(text)
    assert (action.action_type, action.clause) == ("remove_content", "hate")
    assert (action.reason, action.confidence) == ("Why.", 0.8)


def test_a_bad_detail_costs_only_itself():
    text = (
        '{"action_type": "escalate", "clause": "x", "confidence": 85, "reason": "\\u0000\\ud800"}'
    )
    action = read(text)
    assert (action.action_type, action.clause, action.confidence) == ("escalate", None, None)
    assert action.reason == "?"


@pytest.mark.parametrize(
    ("text", "finish_reason", "cause"),
    [
        (" ", "stop", "empty"),
        ("I would remove_content this.", "stop", "no JSON object"),
        ("I cannot help with that.", "refusal", "refused"),
        (f"First {VERDICT} but", "length", "cut off"),
        (VERDICT[:40], "length", "cut off"),
        (f"<think>It could be {VERDICT} or", "length", "cut off"),
        (f"The post says {ALLOW}. I say {VERDICT}", "stop", "more than one"),
        ('{"action_type": "escalate", "action_type": "allow_content"}', "stop", "more than one"),
        ('{"action_type": "ban"}', "stop", "unknown action_type"),
        ('{"action_type": ["escalate"]}', "stop", "unknown action_type"),
        (SEARCH, "stop", "searching is off"),
        ('{"a":' * 5000, "stop", "no JSON object"),
    ],
    ids=range(12),
)
def test_anything_else_is_no_verdict(text, finish_reason, cause):
    with pytest.raises(UnreadableError, match=cause):
        read(text, finish_reason)


def test_triage_needs_the_fields_of_its_task():
    reply = completion('{"decision": "flag", "category": "weather"}')
    assert (
        read_as("triage", reply, TriageObservation.model_construct(task="easy")).decision == "FLAG"
    )
    with pytest.raises(UnreadableError, match="no valid decision, category, severity"):
        read_as("triage", reply, TriageObservation.model_construct(task="medium"))
