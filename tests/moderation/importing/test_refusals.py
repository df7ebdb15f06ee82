"""What an import refuses, who may import what, and that it is all or nothing."""

from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from django.db import connection

from moderation.models import Case, CaseSet, Decision
from players.models import Player
from tests.moderation.importing.loading import KEYED, POLICY, RATED, WIDE, everything, load, refusal
from tests.support.cast import SPAM, make_triage_case

SURE = {"raters": ["ana"], "confidences": ["sure"]}
BY_ROW = {"rater_id": "who", "rating": "said"}


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (WIDE, {"set": "Our team"}, "as in our-team"),
        (WIDE, {"text": ""}, "which column holds the text"),
        (WIDE, {"answer": "gold"}, "There is no column “gold”"),
        (WIDE, {"answer": "text"}, "cannot be both --answer and --text"),
        (WIDE, {**KEYED, "ordinal": True}, "Only you know the order"),
        (WIDE, {**KEYED, "labels": ["a", "A"]}, "are the same label"),
        (WIDE, {**KEYED, "allowed": ["ok"]}, "“ok” is marked as allowed"),
        (WIDE, {**KEYED, "name": "a\0"}, "cannot be stored"),
        (WIDE, {**KEYED, "map": {"a": "b"}}, "--map applies only to review and triage"),
        (WIDE, {**KEYED, "task": "review"}, "Row 2, column “key”: “spam” is not one of"),
        (WIDE, {**KEYED, "task": "review", "map": {"spam": "uphold"}}, "“uphold” is not one of"),
        (WIDE, {**KEYED, "task": "triage", "difficulty": "topic"}, "does not apply to triage"),
        (WIDE, {**KEYED, "difficulty": "topic"}, "Row 2 and 1 more, column “topic”: “ads” is not"),
        (WIDE, {**KEYED, "clause": "topic"}, "headings are its clauses"),
        (WIDE, {**KEYED, "use_policy": "none"}, "no published policy “none”"),
        (WIDE, {**KEYED, "raters": ["bot"]}, "Row 3, column “bot”: “unsure” is not one of"),
        (WIDE, {**RATED, "show": ["key"]}, "would give the answer away"),
        (WIDE, {**RATED, "show": ["bot"]}, "would give the answer away"),
        (WIDE, {**RATED, "reasons": ["topic"]}, "Say whose reasons"),
        (WIDE, {**RATED, "reasons": ["cy=topic"]}, "“cy” is not a rater"),
        (WIDE, {"rater_id": "ana"}, "needs both"),
        (WIDE.replace("\n2,", "\n1.0,"), KEYED, "Row 3, column “text”: “Lunch at noon?” differs"),
        (WIDE.replace("\n2,", "\n,"), KEYED, "Row 3, column “id”: It is empty"),
        (WIDE.replace("Lunch at noon?", ""), KEYED, "Row 3, column “text”: It is empty"),
        (f"text,key\n{'x' * 100_001},a\n", {"answer": "key"}, "limit for a post is 100,000"),
        ("text,who,said\nOne,,a\n", BY_ROW, "Row 2, column “who”: It is empty"),
        (
            "text,who,said\nOne,x,a\n",
            {**BY_ROW, "model_raters": ["y"], "labels": ["a"]},
            "no rater “y”",
        ),
        ("text,ana,sure\nOne,a,inf\n", SURE, "Row 2, column “sure”: “inf” is not from 0 to 1"),
        ("text,ana,sure\nOne,a,1\nTwo,a,5\n", SURE, "Row 3, column “sure”: 5 is the highest"),
        ("text,ana,sure\nOne,a,0.9\nTwo,a,80\n", SURE, "0.9 is a fraction, but row 3 has 80"),
    ],
    ids=lambda value: value[-30:] if isinstance(value, str) else "",
)
def test_a_mistake_is_named_and_nothing_is_stored(db, content, options, message):
    assert message in refusal(content, **options)


def test_the_ten_earliest_faults_are_shown(db):
    rows = "\n".join(["text,key", *(f"Post {n},odd {n}" for n in range(1200))])
    lines = refusal(rows, answer="key", labels=["a"]).splitlines()
    assert [line.split(",")[0] for line in lines[:10]] == [f"Row {n}" for n in range(2, 12)]
    assert lines[10:] == ["And 1,190 more."]
    assert "over 100 different values" in refusal(rows, answer="key")


def test_a_row_cannot_rate_a_case_that_needs_more_than_a_decision(triage_set):
    key = make_triage_case(triage_set, "medium", SPAM).key
    options = {"set": triage_set.slug, "id": "id", "text": "", "raters": ["ana"]}
    assert "is a medium triage case" in refusal(f"id,ana\n{key},flag\n", **options)


def test_a_researcher_adds_to_the_set_of_another_but_does_not_change_it(ana, rhea, cleo):
    assert "Only a curator, researcher or admin" in refusal(WIDE, **RATED, by=ana)
    load(WIDE, **RATED, by=cleo, policy=POLICY)
    assert load(WIDE + "4,New,ads,spam,fine,,\n", **RATED, by=rhea, policy=POLICY).cases.added == 1
    for content, options in [
        (WIDE.replace("Lunch", "Tea"), {**RATED, "update": True}),
        ("id,key\n3,spam\n", {**KEYED, "text": ""}),
        ("id\n1\n", {"id": "id", "text": "", "labels": ["new"]}),
        ("id\n1\n", {"id": "id", "text": "", "policy": POLICY + "Mostly."}),
        ("text,key,rule\nOld,spam,spam\n", {"answer": "key", "clause": "rule", "precedents": True}),
    ]:
        assert "Only a curator, an admin or" in refusal(content, **options, by=rhea)
        before = everything()
        load(content, **options, by=cleo)
        assert everything() != before


def test_a_failure_while_writing_leaves_nothing(db):
    def fail(stage, done, total):
        if stage == "Writing":
            raise KeyboardInterrupt

    before = everything()
    with pytest.raises(KeyboardInterrupt):
        load(WIDE, **RATED, on_progress=fail)
    assert everything() == before


@pytest.mark.parametrize("earlier", [False, True])
def test_two_imports_racing_double_nothing(transactional_db, earlier):
    if earlier:
        load(WIDE, **KEYED)
    planned = Barrier(2)

    def race(_):
        waits = [planned]

        def wait_once(stage, done, total):
            if stage == "Checking" and waits:
                assert not connection.in_atomic_block
                waits.pop().wait(30)

        try:
            return load(WIDE, **RATED, on_progress=wait_once).ratings.added
        finally:
            connection.close()

    with ThreadPoolExecutor(2) as pool:
        assert sorted(pool.map(race, range(2))) == [0, 8]
    assert [model.objects.count() for model in (CaseSet, Case, Player, Decision)] == [1, 3, 3, 8]
