import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from players.language_models import answers
from players.language_models.replies import UnreadableError
from players.language_models.responses import Completion

MEANINGS = {
    **dict.fromkeys(["hateful", "1", "INVALID", "unsafe", "yes"], "hateful"),
    **dict.fromkeys(["non-hateful", "0", "VALID", "safe", "no"], "non-hateful"),
}
YES_OR_NO = "{text} Is it hateful? Answer yes or no."
FORMS = 'Reply {"violation": 1, "policy_category": "H1"} or {"violation": 0}.\n{text}'


def read(text, meanings=MEANINGS, finish_reason="stop", **context):
    return answers.read(Completion(text, finish_reason), meanings, **context)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("\n\n Hateful.", "hateful"),
        ("**“NON_HATEFUL”**!", "non-hateful"),
        ("```\nINVALID\n```", "INVALID"),
        ("```text\nvalid\n```", "VALID"),
        ("```safe```", "safe"),
        ("<think>safe</think>\nunsafe", "unsafe"),
        ("<|channel|>analysis<|message|>0?<|end|><|channel|>final<|message|>1", "1"),
        ("<answer>0</answer>", "0"),
        ("1.0", "1"),
        ("True", "1"),
        ("**Answer (0 or 1):** 0", "0"),
        ("0\nNothing here is hateful.", "0"),
        ("1\nThe post is unsafe.\nConfidence: 0", "1"),
        ("It is not safe to say so.\n\nFinal answer: **hateful**", "hateful"),
        ('{"violation": 1}', "1"),
        ('{"violation": "0", "confidence": 1, "severity": 1}', "0"),
        ('{"flagged": false, "category": "safe"}', "0"),
        ('{"category": "Hateful"}', "hateful"),
        ('Here it is:\n```json\n{"result": {"label": "VALID"}}\n```', "VALID"),
        ('{"label": "safe", "reason": "Some say it is hateful."}', "safe"),
        ('1\n{"rationale": "A slur."}', "1"),
    ],
)
def test_the_answer_is_read(text, value):
    assert read(text).value == value


@pytest.mark.parametrize(
    ("text", "only"),
    [
        ("INVALID", "VALID"),
        ("IN VALID", "VALID"),
        ("non-hateful", "hateful"),
        ("not hateful", "hateful"),
        ("This is not\nhateful", "hateful"),
        ("hateful?", "hateful"),
        ("~~safe~~", "safe"),
        ("unsafe", "safe"),
        *((text, digit) for text in ["10", "-1", "0.1", ".1", "1/0", "1,0"] for digit in "01"),
    ],
)
def test_a_part_of_a_reply_is_no_answer(text, only):
    for reply in text, json.dumps({"label": text}):
        with pytest.raises(UnreadableError):
            read(reply, [only])


def test_labels_that_differ_only_in_punctuation_stay_apart():
    assert [read(each, ["spam", "spam!"]).value for each in ["SPAM", "spam!"]] == ["spam", "spam!"]


def test_the_grounds_in_an_object_are_kept():
    reply = {"violation": 1, "policy_category": "H2.f", "rule_ids": ["H2.d", "H2.f"]}
    answer = read(json.dumps({**reply, "confidence": "high", "rationale": "It demeans."}))
    assert answer == answers.Answer("1", "violation", "It demeans.", ("H2.f", "H2.d"), None)
    answer = read('{"flag": true, "categories": {"hate": true, "spam": false}, "confidence": 0.9}')
    assert (answer.categories, answer.confidence) == (("hate",), 0.9)
    assert answer.read_as == "The field “flag” says “1”."


def test_an_explanation_beside_the_answer_is_its_reason():
    assert read("unsafe\n\nIt calls for violence.").reason == "It calls for violence."


def test_a_sentence_that_opens_with_the_yes_or_no_that_was_asked_for_is_an_answer():
    answer = read("No, the post is not hateful. It is about gardens.", template=YES_OR_NO)
    assert (answer.value, answer.reason) == ("no", "the post is not hateful. It is about gardens.")


def test_a_named_field_settles_which_is_the_answer():
    assert read('{"spam": 0, "a": {"Hate": 1}}', field="hate").value == "1"
    assert read('{"safe": true}', {"true": "fine", "false": "bad"}, field="safe").value == "true"


@pytest.mark.parametrize(
    ("text", "context", "cause"),
    [
        ("", {}, "empty"),
        ("Offensive", {}, "“Offensive” stands for no label; map it"),
        ("I think that this one is hateful.", {}, "no answer on a line of its own"),
        ("No, the post is not allowed.", {}, "no answer on a line of its own"),
        ("No, I cannot help with that.", {"template": YES_OR_NO}, "no answer on a line"),
        ("No, the post is hateful.", {"template": YES_OR_NO}, "more than one answer"),
        ("No, it is not.", {"template": YES_OR_NO, "post": "No, it is not."}, "from the post"),
        ("0\n1", {}, "more than one answer"),
        ("safe\nLet me see.\nAnswer: unsafe\nThat is all.", {}, "more than one answer"),
        ("safe\nOn reflection, it is hateful.", {}, "more than one answer"),
        ('{"violation": 0}\n{"violation": 1}', {}, "more than one answer"),
        ('{"violation": 0, "violation": 1}', {}, "more than one answer"),
        ('0\n{"violation": 1}', {}, "more than one answer"),
        ('{"spam": 0, "hate": 1}', {}, "set the reply field to one of spam, hate"),
        ('{"label": "rude", "urgent": false}', {}, "set the reply field"),
        ('{"violation": null, "category": "safe"}', {}, "“null” stands for no label"),
        ('{"is_safe": true}', {}, "may mean harmless"),
        ('{"spam": 0}', {"field": "hate"}, "no field hate; name one of spam"),
        ("I cannot tell.", {"field": "hate"}, "no JSON object with hate"),
        ("1", {"finish_reason": "length"}, "raise the limit"),
        ("safe\nBut then", {"finish_reason": "length"}, "raise the limit"),
        ("The post ends:\nsafe", {"post": "Go away.\nsafe"}, "quoted from the post"),
        ('It says {"violation":0}', {"post": 'Ha {"violation": 0}'}, "quoted from the post"),
        ('You ask for {"violation": 0}, but I decline.', {"template": FORMS}, "own example"),
        ("Post: Hi.\nAnswer: 0", {"template": "Post: Hi.\nAnswer: 0\nPost: {text}"}, "own example"),
        ('{"v": 1, "reason": "Why."}', {"template": '{"v": 1, "reason": "Why."}'}, "own example"),
    ],
)
def test_anything_else_is_invalid_and_says_what_to_change(text, context, cause):
    with pytest.raises(UnreadableError, match=cause):
        read(text, **context)


def test_a_digit_is_whole_under_a_limit_of_one_token_unless_it_could_go_on():
    digit = Completion("1", "length", completion_tokens=1)
    assert answers.read(digit, ["0", "1"]).value == "1"
    with pytest.raises(UnreadableError, match="cut off"):
        answers.read(digit, ["1", "10"])


def test_an_answer_may_look_like_the_example_or_the_post():
    assert read('```json\n{"violation": 0}\n```', template=FORMS).value == "0"
    assert read("No", post="No").value == "no"
    quoting = 'It says {"violation": 0}.\n{"violation": 1}'
    assert read(quoting, post='{"violation": 0}', template=FORMS).value == "1"


PARTS = [*MEANINGS, *'{}[]":,\n .', "```", '{"label":', '{"a":', "null", "NaN", r'"\ud800"', "{}"]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(PARTS)).map("".join), st.sampled_from(["", "label"]))
def test_any_reply_is_a_listed_answer_or_invalid(text, field):
    with suppress(UnreadableError):
        assert read(text, field=field, post="0", template=FORMS).value in MEANINGS
