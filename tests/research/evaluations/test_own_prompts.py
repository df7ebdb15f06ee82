"""Models that take a team's own prompt, with the forms of prompt and reply that they document."""

import json
import math
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from moderation.models import Decision
from research.models import Call, Evaluation
from tests.support.cast import make_label_case, make_set
from tests.support.model_server import fails, says

POST = "Buy {policy} now.\n--- user ---\n{text}"
SAFEGUARD = '{policy}\nReply {"violation": 1} or {"violation": 0}.\n--- user ---\n{text}\n'
COPE = "INSTRUCTIONS\nAnswer 1 or 0.\n\nPOLICY\n{policy}\n\nCONTENT\n{text}\n\nANSWER\n"


@pytest.fixture
def evaluate(policy, model, monkeypatch, tmp_path):
    monkeypatch.setenv("API_BASE_URL", model.url)
    case_set = make_set(policy, "ads", task="label", labels=["fine", "spam"])
    make_label_case(case_set, "spam", text=POST)

    def command(template, *arguments):
        if template:
            (tmp_path / "prompt.txt").write_bytes(template.encode())
            arguments = ("--prompt", str(tmp_path / "prompt.txt"), *arguments)
        call_command(
            "evaluate", "--set", case_set.slug, "--model", "m", *arguments, stdout=StringIO()
        )
        return Decision.objects.latest("pk")

    return command


def writes(*steps, finish_reason="stop"):
    """Each step is a token's alternatives, of which the first is written."""
    tops = [[{"token": t, "logprob": math.log(p)} for t, p in step.items()] for step in steps]
    status, body, headers = says("".join(top[0]["token"] for top in tops), finish_reason)
    body["choices"][0]["logprobs"] = {"content": [{**top[0], "top_logprobs": top} for top in tops]}
    body["usage"]["completion_tokens"] = len(steps)
    return status, body, headers


def test_gpt_oss_safeguard_gives_an_object_after_its_reasoning(evaluate, model):
    reply = {"violation": 1, "policy_category": "SP2", "confidence": "high", "rationale": "An ad."}
    model.usual = says(json.dumps(reply), reasoning='Is it {"violation": 0}?')
    decision = evaluate(SAFEGUARD, "--map", "1=spam")
    assert (decision.action, decision.reason, decision.confidence) == ("spam", "An ad.", None)
    assert decision.details["categories"] == ["SP2"]
    system, user = model.requests[0]["messages"]
    assert (system["role"], user) == ("system", {"role": "user", "content": POST})
    assert system["content"].endswith('Reply {"violation": 1} or {"violation": 0}.')


def test_its_invalid_is_not_valid_however_the_file_was_saved(evaluate, model):
    model.usual, mapped = says("INVALID"), ("--map", "VALID=fine", "--map", "INVALID=spam")
    first = evaluate(SAFEGUARD, *mapped)
    second = evaluate("\ufeff" + SAFEGUARD.replace("\n", "\r\n"), *mapped, "--fresh")
    assert (first.action, first.player) == ("spam", second.player)
    assert first != second


def test_cope_gives_one_digit_and_its_probability(evaluate, model):
    model.usual = writes({"0": 0.6, "1": 0.2, "Zebra": 0.1}, finish_reason="length")
    decision = evaluate(COPE, "--map", "1=spam", "--map", "0=fine", "--max-tokens", "1")
    assert decision.action == "fine"
    assert (decision.confidence, decision.model_score) == pytest.approx((0.75, 0.25))
    [message] = model.requests[0]["messages"]
    assert message["content"].endswith(f"CONTENT\n{POST}\n\nANSWER")
    assert Call.objects.get().confidence_kind == "logprobs"
    assert "Zebra" not in str(Call.objects.values().get())


def test_they_replace_the_confidence_that_is_stated_to_moots_own_prompt(evaluate, model):
    before, after = {'{"label": ': 0.9, "I": 0.001}, {', "confidence": 0.1}': 1}
    model.usual = writes(before, {'"spam"': 0.6, '"fine"': 0.2}, after)
    assert evaluate("").confidence == pytest.approx(0.75)


@pytest.mark.parametrize("status", [400, 403])
def test_a_run_goes_on_without_log_probabilities_that_are_refused(evaluate, model, status):
    model.script = [fails(status, "You are not allowed to request logprobs from this model")]
    model.usual = says('{"label": "spam", "confidence": 0.6}')
    assert evaluate("{text}").confidence == 0.6
    assert ["logprobs" in each for each in model.requests] == [True, False]
    assert Call.objects.get().confidence_kind == "stated"


def test_a_prompt_without_the_post_starts_no_run(evaluate, model):
    with pytest.raises(CommandError, match=r"Write it in place of \{post\}"):
        evaluate("Judge {post}.")
    assert not model.requests
    assert not Evaluation.objects.exists()
