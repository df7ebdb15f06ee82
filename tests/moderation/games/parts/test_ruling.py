"""What each task lets a ruling change."""

import pytest
from django.core.exceptions import ValidationError

from moderation.curation.drafts import read_case
from moderation.games.parts.ruling import Rulings
from moderation.models import Case, Post
from tests.support.cast import SCAM, make_precedent, make_queue, make_triage_case, revise


def corrected(case, position=0, **data):
    draft, data = read_case(case).draft, {"reason": "Because.", "publish": False, **data}
    return case.case_set.game.ruling.corrected(case, draft, position, data)


def test_the_plainest_key_is_a_verdict_and_a_clause(case):
    ruling = case.case_set.game.ruling
    assert ruling.current(case, 0) == {"verdict": "remove_content", "clause": "hate"}
    assert ruling.fields(case, 0)["clause"].choices[:2] == [
        ("", "None"),
        ("hate", "Hateful attacks"),
    ]
    assert corrected(case, verdict="remove_content", clause="hate") == read_case(case).draft


def test_another_verdict_demotes_the_deciding_precedent(case):
    draft = corrected(case, verdict="allow_content", clause="satire")
    assert (draft.verdict, draft.clause, draft.explanation) == (
        "allow_content",
        "satire",
        "Because.",
    )
    assert draft.deciding_precedent == ""
    assert case.deciding_precedent.key in draft.other_precedents


def test_a_message_with_another_decision_leaves_its_group(triage_set):
    queue = make_queue(triage_set)
    assert triage_set.game.ruling.current(queue, 2)["verdict"] == "BLOCK"
    posts = corrected(queue, 2, verdict="FLAG", category="scam", severity="low").posts
    assert [(post.answer_key.decision, post.answer_key.group) for post in posts[2:4]] == [
        ("FLAG", ""),
        ("BLOCK", "a"),
    ]


@pytest.mark.parametrize(
    ("metadata", "key", "required"),
    [
        ({"source": "marketplace"}, SCAM, {"category": True, "severity": True}),
        ({}, SCAM, {"category": False, "severity": False}),
        ({}, {"decision": "BLOCK"}, {}),
    ],
)
def test_an_imported_message_needs_only_a_decision(triage_set, metadata, key, required):
    case = make_triage_case(triage_set, "easy", key)
    Post.objects.filter(case=case).update(metadata=metadata)
    revise(case=case, by=None)
    fields = triage_set.game.ruling.fields(Case.objects.get(pk=case.pk), 0)
    assert {name: field.required for name, field in fields.items()} == required


def test_a_form_with_no_box_to_publish_leaves_a_published_precedent_alone(case, policy):
    case.own_precedent = make_precedent(policy, "Its own.", decision=case.verdict)
    data = {"verdict": "escalate", "clause": "hate", "reason": "Unclear."}
    with pytest.raises(ValidationError, match="records the old answer"):
        Rulings().corrected(case, read_case(case).draft, 0, data)
