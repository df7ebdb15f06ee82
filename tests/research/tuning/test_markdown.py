from copy import deepcopy

import pytest
from django.core.exceptions import ValidationError
from hypothesis import given, settings
from hypothesis import strategies as st

from moderation.curation import starter, starter_parts
from precedents.drafts import ClauseDraft, PolicyDraft, read_policy
from precedents.models import Policy
from research.tuning import markdown

PIECES = [
    *("#", "## ", "\n", "\n\n", "\r\n", "\r", " ", "    ", "\t", "\\", "---", "===", "- ", "> "),
    *("```", "~~~", "<!--", "<script>", "<b>", "*", "_", "`", "[a]", "[a]: /b", "(c)", "&amp;"),
    *(
        ":",
        "1. ",
        "Spam",
        "spam",
        "clause",
        "仇恨",
        "هؤلاء",
        "🐀",
        "\u00a0",
        "\u2028",
        "\ufeff",
        "!",
    ),
]
WORDS = st.lists(st.sampled_from(PIECES), min_size=1, max_size=9).map("".join).filter(str.strip)
KEYS = st.sampled_from(["spam", "spam-2", "clause", "clause-2", "policy", "K_1"])
CLAUSES = st.builds(ClauseDraft, KEYS, WORDS, WORDS, st.lists(WORDS, max_size=2))
POLICIES = st.builds(
    PolicyDraft,
    name=WORDS,
    summary=st.just("") | WORDS,
    clauses=st.lists(CLAUSES, min_size=1, max_size=4, unique_by=lambda clause: clause.key),
)
ADDED = ClauseDraft("added", "Added", "A new rule.")


def assert_only_the_addition_differs(policy):
    read = markdown.read(markdown.write(policy) + "\n\n## Added\nA new rule.", policy)
    assert read.wording == (policy.name, policy.summary, [*policy.clauses, ADDED])


@settings(max_examples=120)
@given(POLICIES)
def test_what_was_not_edited_comes_back_exactly(policy):
    assert markdown.read(markdown.write(policy).replace("\n", "\r\n"), policy) == policy
    assert_only_the_addition_differs(policy)


@pytest.mark.slow
@pytest.mark.either_mode
def test_the_starter_policies_come_back_exactly(db):
    for name in starter_parts.pending():
        starter.load(name)
    assert Policy.objects.exists()
    for policy in Policy.objects.all():
        assert_only_the_addition_differs(read_policy(policy))


HOUSE = PolicyDraft(
    "House",
    [
        ClauseDraft("pay", "Payment", "Asking to pay outside the app is a scam.", ["cash"]),
        ClauseDraft("clause", "仇恨", "不得因种族或宗教攻击他人。\n# 1\n---", ["恨"]),
    ],
)


def edited(*changes):
    text = markdown.write(HOUSE)
    for old, new in changes:
        assert old in text
        text = text.replace(old, new)
    return markdown.read(text, deepcopy(HOUSE)).clauses


def test_a_renamed_heading_keeps_its_clause_even_with_some_rewording():
    pay, hate = edited(("Payment", "Off-platform"), ("is a", "is often a"), ("## 仇恨", "## 歧视"))
    assert (pay.key, pay.title, pay.keywords) == ("pay", "Off-platform", ["cash"])
    assert (hate.key, hate.title, hate.keywords) == ("clause", "歧视", ["恨"])


def test_another_rule_in_its_place_is_a_new_clause():
    new, _ = edited(("Payment", "Threats"), (HOUSE.clauses[0].text, "Do not threaten anyone."))
    assert (new.key, new.keywords) == ("threats", [])


def test_an_edited_text_gains_no_backslashes():
    assert edited(("他人", "别人"))[1].text == "不得因种族或宗教攻击别人。\n# 1\n---"


def test_an_empty_policy_is_refused():
    with pytest.raises(ValidationError, match="empty"):
        markdown.read(" \n", HOUSE)
