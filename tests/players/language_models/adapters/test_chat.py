import pytest

from tests.players.language_models.adapters.replies import NONE_ALLOWED, THREE, writes
from tests.support.model_server import says

TEMPLATE = "Apply {policy} to {text}"


@pytest.mark.parametrize(
    ("reply", "chosen", "label"),
    [
        ("1", {}, "abuse"),
        ("Fine.", {}, "fine"),
        ("INVALID", {}, "abuse"),
        ('{"violation": 0}', {}, "fine"),
        ("0", {"on": NONE_ALLOWED, "map": "1=hateful"}, "non-hateful"),
        ("0", {"on": THREE, "map": "1=hate"}, "fine"),
        ("No", {"map": "yes=fine"}, "abuse"),
        ("1", {"map": "yes=fine"}, None),
        ("1", {"on": NONE_ALLOWED}, None),
        ("hate", {"on": THREE, "map": "hate=abuse"}, "abuse"),
    ],
)
def test_a_reply_to_a_teams_prompt_is_mapped_and_never_guessed(ask, reply, chosen, label):
    turn = ask("chat", says(reply), template=TEMPLATE, **chosen)
    assert (turn.action and turn.action.label, "invalid" in turn.call) == (label, not label)


def test_what_a_json_reply_adds_is_kept(ask):
    reply = '{"violation": 1, "category": "H2", "rationale": "A slur.", "confidence": 0.6}'
    turn = ask("chat", says(reply), template=TEMPLATE)
    assert (turn.action.reason, turn.categories) == ("A slur.", ["H2"])
    assert (turn.action.confidence, turn.call["confidence_kind"]) == (0.6, "stated")


def test_a_threshold_overrules_the_word(ask):
    turn = ask("chat", writes({"0": 0.7, "1": 0.3}), template=TEMPLATE, threshold=0.25)
    assert (turn.action.label, turn.model_score) == ("abuse", pytest.approx(0.3))


def test_with_moots_prompt_log_probabilities_replace_the_stated_confidence(ask):
    label = {"hate": 0.5, "abuse": 0.3, "fine": 0.2}
    turn = ask("chat", writes('{"label": "', label, '", "confidence": 1}'), on=THREE)
    assert (turn.action.confidence, turn.model_score) == pytest.approx((0.5, 0.8))
    assert turn.call["confidence_kind"] == "logprobs"
    assert "top_logprobs" not in turn.raw
