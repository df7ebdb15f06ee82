import pytest
from django.core.exceptions import ValidationError

from moderation.models import CaseSet
from players.agents import ModelSpec
from research.evaluations.agent_settings import check

PLAIN = ModelSpec(model="m", base_url="http://127.0.0.1/v1", sampling={"temperature": 0})
TWO = CaseSet(task="label", labels=["fine", "abuse"], allowed_labels=["fine"])
THREE = CaseSet(task="label", labels=["fine", "hate", "abuse"], allowed_labels=["fine"])
NONE_ALLOWED = CaseSet(task="label", labels=["hateful", "non-hateful"])
REVIEW = CaseSet(task="review")


def checked(case_set, adapter, **chosen):
    return check(PLAIN.model_copy(update={"adapter": adapter, **chosen}), case_set)


@pytest.mark.parametrize(
    ("case_set", "adapter", "chosen", "field", "sentence"),
    [
        (TWO, "guard", {}, "adapter", "Use one of: chat, llama-guard"),
        (TWO, "chat", {"template": "Judge it."}, "prompt", "{text}"),
        (
            TWO,
            "chat",
            {"reply_map": {"1": "spam"}},
            "map",
            "no label “spam”. Use one of: fine, abuse.",
        ),
        (TWO, "classifier", {"threshold": float("nan")}, "threshold", "from 0 to 1"),
        (TWO, "classifier", {"reply_map": {"a": "fine", "A": "abuse"}}, "map", "to both"),
        (TWO, "classifier", {"reply_map": {" ": "fine"}}, "map", "which reply"),
        (TWO, "llama-guard", {"reply_map": {"S99": "abuse"}}, "map", "never answers “S99”"),
        (TWO, "moderations", {"reply_map": {"toxic": "abuse"}}, "map", "never answers “toxic”"),
        (TWO, "qwen3guard", {"reply_map": {"unsafe": "fine"}}, "map", "every post would get"),
        (THREE, "llama-guard", {"reply_map": {"S10": "hate"}}, "map", "so map unsafe=LABEL,"),
        (NONE_ALLOWED, "shieldgemma", {}, "map", "map safe=LABEL and unsafe=LABEL"),
        (NONE_ALLOWED, "classifier", {"threshold": 0.3}, "map", "map safe=LABEL"),
        (REVIEW, "moderations", {}, "map", "so map unsafe=LABEL,"),
    ],
)
def test_settings_that_cannot_work_are_refused(case_set, adapter, chosen, field, sentence):
    with pytest.raises(ValidationError) as refusal:
        checked(case_set, adapter, **chosen)
    [message] = refusal.value.message_dict[field]
    assert sentence in message


def test_what_an_adapter_does_not_use_makes_no_other_agent():
    unused = {"template": "{text}", "reply_field": "x", "images": True, "policy_version": 3}
    assert checked(TWO, "classifier", sampling={"max_tokens": 5}, **unused) == checked(
        TWO, "classifier"
    )


def test_a_wording_counts_only_for_a_model_that_reads_it():
    def version(adapter, template=""):
        return checked(TWO, adapter, template=template, policy_version=3).policy_version

    assert [version("shieldgemma"), version("chat", "{policy} {text}")] == [3, 3]
    assert [version("llama-guard"), version("chat", "Judge {text}")] == [None, None]


def test_a_verdict_may_be_written_as_pages_show_it():
    spec = checked(REVIEW, "llama-guard", reply_map={"unsafe ": "remove"})
    assert spec.reply_map == {"unsafe": "remove_content"}
