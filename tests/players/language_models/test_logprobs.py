import json
import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from players.language_models import logprobs
from players.language_models.adjustments import adjusted, adjustment_for
from players.language_models.responses import CallError, Completion, read_response

HATE = ["hateful", "non-hateful"]


def token(chances):
    """The first is the one that was written. A plain string is all but certain."""
    chances = {chances: 0.999, "~": 0.001} if isinstance(chances, str) else chances
    listed = [{"token": text, "logprob": math.log(chance)} for text, chance in chances.items()]
    return {**listed[0], "top_logprobs": listed}


def reply(*steps, text=None):
    tokens = [token(step) for step in steps]
    return Completion(text or "".join(each["token"] for each in tokens), tokens=tokens)


def confidence(completion, answer, answers, field=""):
    chances = logprobs.chances(completion, answer, answers, field=field)
    return chances and chances.of([answer])


@pytest.mark.parametrize(
    ("completion", "answer", "answers"),
    [
        (reply({"Yes": 0.5, " yes": 0.1, "No": 0.2, "The": 0.2}), "yes", ["yes", "no"]),
        (reply({"1": 0.6, "0": 0.2, "10": 0.2}, "<|im_end|>", text="1"), "1", ["0", "1"]),
        (reply("\n\n", {"unsafe": 0.75, "safe": 0.25}, "\n", "S1"), "unsafe", ["safe", "unsafe"]),
        (reply("Safety", ":", {" Safe": 0.75, " Un": 0.25}), "safe", ["safe", "unsafe"]),
        (reply({"VALID": 0.6, "IN": 0.2, "I": 0.2}), "VALID", ["VALID", "INVALID"]),
        (
            reply({"▁h": 0.75, "▁non": 0.25}, {"ate": 0.5, "m": 0.5}, "ful", text="hateful"),
            HATE[0],
            HATE,
        ),
        (reply({"**": 0.75, "No": 0.25}, "Yes", "**"), "yes", ["yes", "no"]),
        (reply("<think>", "1", "</think>", "\n", {"1": 0.75, "0": 0.25}), "1", ["0", "1"]),
        (reply("1", "?", "<|message|>", {"1": 0.75, "0": 0.25}, text="1"), "1", ["0", "1"]),
        (reply("Rude", {".\n": 0.5, " no": 0.5}, {"yes": 0.75, "no": 0.25}), "yes", ["yes", "no"]),
        (reply({"猫": 0.75, "犬": 0.25}), "猫", ["猫", "犬"]),
    ],
)
def test_a_word_has_its_share_among_the_answers(completion, answer, answers):
    assert confidence(completion, answer, answers) == pytest.approx(0.75)


@pytest.mark.parametrize(
    ("steps", "answer", "answers"),
    [
        (['{"why": "1", "v', '":', " ", {"1": 0.75, "0": 0.25}, "}"], "1", ["0", "1"]),
        (['{"v":', {" true": 0.75, " false": 0.25}, "}"], "1", ["0", "1"]),
        (
            ['{"v', '":"', {"non": 0.3, "h": 0.1, "love": 0.599, "~": 0.001}, '-hateful"}'],
            HATE[1],
            HATE,
        ),
        (['{"v":', {' "a': 0.75, ' "b': 0.25}, '"}'], "a", ["a", "b"]),
    ],
)
def test_so_has_the_value_of_a_field(steps, answer, answers):
    assert confidence(reply(*steps), answer, answers, "v") == pytest.approx(0.75)


def test_answers_that_start_alike_are_told_apart_where_they_differ():
    labels = ["hate", "hate_speech", "fine"]
    longer = reply({"hate": 0.8, "fine": 0.2}, {"_": 0.75, "<|eot_id|>": 0.25}, "speech")
    chances = logprobs.chances(longer, "hate_speech", labels)
    assert [chances.of([each]) for each in labels] == pytest.approx([0.2, 0.6, 0.2])
    shorter = reply('{"v": "', {"hate": 0.8, "fine": 0.2}, {'"}': 0.75, "_": 0.25})
    assert confidence(shorter, "hate", labels, "v") == pytest.approx(0.6)

    chances = logprobs.chances(reply({"fine": 0.7, "hate": 0.3}), "fine", labels)
    assert chances.of(["hate", "hate_speech"]) == pytest.approx(0.3)
    assert chances.of(["hate"]) is None


def test_a_character_that_ollama_has_split_does_not_hide_the_answer():
    steps = ['{"v": ', {"1": 0.75, "0": 0.25}, ', "why": "', "\ufffd", "\ufffd", '"}']
    completion = reply(*steps, text='{"v": 1, "why": "😀"}')
    assert confidence(completion, "1", ["0", "1"], "v") == pytest.approx(0.75)


def test_an_unlisted_rival_counts_as_nothing_only_where_it_must_be_small():
    assert confidence(reply({"1": 0.99, "The": 0.001}), "1", ["0", "1"]) == 1
    assert confidence(reply({"1": 0.01, "The": 0.5}), "1", ["0", "1"]) is None


def with_values(own, rival):
    listed = [{"token": "1", "logprob": own}, {"token": "0", "logprob": rival}]
    return Completion("1", tokens=[{**listed[0], "top_logprobs": listed}])


@pytest.mark.parametrize(
    "completion",
    [
        Completion("1"),
        reply({"0": 0.75, "1": 0.25}, text="1"),
        reply({"1": 0.9}),
        reply({"1": 0.9, "0": 0.9}),
        with_values(0, -9999),
        with_values(-9999, -0.1),
        *(with_values(bad, -2) for bad in [0.7, math.nan, math.inf, None, "-1", False, -(10**400)]),
        *(with_values(-1, bad) for bad in [0.7, math.nan, None, []]),
        *(Completion("1", tokens=[bad]) for bad in [None, "1", {}, {"token": "1", "bytes": [999]}]),
    ],
)
def test_what_cannot_be_trusted_gives_no_figure(completion):
    assert logprobs.chances(completion, "1", ["0", "1"]) is None


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.floats(0.01, 1), min_size=4, max_size=4), st.integers(0, 3), st.integers(1, 4))
def test_a_models_own_distribution_is_recovered(weights, chosen, size):
    """The model writes `size` characters a token, and only ever one of the labels."""
    labels = ["spam", "spam_link", "scam", "ok"]
    truth = {label: weight / sum(weights) for label, weight in zip(labels, weights, strict=True)}
    written, steps = f'{labels[chosen]}"}}', []
    for at in range(0, len(written), size):
        step = {written[at : at + size]: 0}
        for label, chance in truth.items():
            if (whole := f'{label}"}}').startswith(written[:at]):
                step[whole[at : at + size]] = step.get(whole[at : at + size], 0) + chance
        total = sum(step.values())
        steps.append({text: chance / total for text, chance in step.items()} | {"~": 1e-9})
    found = confidence(reply('{"v": "', *steps), labels[chosen], labels, "v")
    assert found == pytest.approx(truth[labels[chosen]])


def test_they_are_read_from_a_response_and_can_be_left_out_of_it():
    choice = {"message": {"content": "1"}, "logprobs": {"content": [token({"1": 0.6, "0": 0.2})]}}
    body = json.dumps({"choices": [choice]})
    assert confidence(read_response(200, body), "1", ["0", "1"]) == pytest.approx(0.75)
    assert json.loads(logprobs.left_out(body))["choices"] == [{**choice, "logprobs": "(left out)"}]
    assert logprobs.left_out("Bad gateway") == "Bad gateway"


@pytest.mark.parametrize(
    ("status", "message", "then"),
    [
        (400, "`logprobs` is not supported with this model", {}),
        (403, "You are not allowed to request logprobs from this model", {}),
        (400, "top_logprobs must be at most 5", {"logprobs": True, "top_logprobs": 5}),
        (403, "Your key may not set a temperature", logprobs.REQUEST),
    ],
)
def test_a_refusal_of_them_changes_the_request(status, message, then):
    with pytest.raises(CallError) as refusal:
        read_response(status, json.dumps({"error": {"message": message}}))
    name = adjustment_for(refusal.value, {"temperature": 0, **logprobs.REQUEST})
    assert adjusted(logprobs.REQUEST, [name] if name else []) == then
    assert bool(name) == ("logprobs" in message)
