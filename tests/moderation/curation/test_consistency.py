"""No way of editing may leave a precedent, a key or a clause contradicting another."""

import json

import pytest

from moderation.curation.services import draft_precedent
from moderation.importing.set_file import dump
from moderation.models import Case
from moderation.models.cases import LabelCase, TriageCase
from precedents.models import Precedent
from tests.moderation.importing.loading import load, refusal
from tests.support.cast import (
    REPORT,
    SAFE,
    SPAM,
    edit,
    make_case,
    make_policy,
    make_precedent,
    make_triage_case,
)

OPPOSITE = "P-005 was made from R-001, and has another answer"
TABLE = {"set": "drill", "id": "id", "answer": "key", "clause": "rule", "update": True}


def bundle_of(case_set):
    return json.loads(b"".join(dump(case_set)))


def rule(client, case, **fields):
    fields |= {"revision": Case.objects.get(pk=case.pk).revision_id, "reason": "So ruled."}
    return client.post(f"/training/cases/{case.pk}/0/", fields)


@pytest.fixture
def own(curator, case):
    rule(curator, case, verdict="remove_content", clause="hate", publish="on")
    return Precedent.objects.get(key="P-005")


@pytest.fixture(params=["form", "table", "bundle"])
def refused_edit(request, curator, case_set):
    """Tries to change a precedent's content or decision, and returns what is said against it."""

    def attempt(precedent, **changes):
        before, new = list(Precedent.objects.values()), vars(precedent) | changes
        if request.param == "form":
            said = edit(curator, precedent, **changes).text
        elif request.param == "table":
            rows = f"id,text,key,rule\n{precedent.key},{new['content']},{new['decision']},hate\n"
            said = refusal(rows, precedents=True, dry_run=True, **TABLE)
        else:
            bundle = bundle_of(case_set)
            next(p for p in bundle["precedents"] if p["id"] == precedent.key).update(changes)
            said = refusal(json.dumps(bundle), set="drill", update=True)
        assert list(Precedent.objects.values()) == before
        return said

    return attempt


def test_a_precedent_cannot_be_turned_against_its_case(own, refused_edit):
    assert OPPOSITE in refused_edit(own, decision="allow_content")


def test_a_deciding_precedent_cannot_take_the_text_of_its_case(case, refused_edit):
    said = refused_edit(case.deciding_precedent, content=REPORT["text"].upper())
    assert "P-001 has the text of R-001" in said


def test_a_draft_is_not_published_after_its_key_was_corrected(curator, case):
    draft = draft_precedent(case=case)
    edit(curator, case, verdict="allow_content")
    assert OPPOSITE in edit(curator, draft, status="published").text
    action = {"action": "publish", "_selected_action": draft.pk}
    assert OPPOSITE in curator.post("/admin/precedents/precedent/", action, follow=True).text
    assert Precedent.objects.get(pk=draft.pk).status == "draft"


def test_a_ruling_publishes_the_cases_draft_with_the_new_answer(curator, case):
    draft_precedent(case=case)
    rule(curator, case, verdict="allow_content", clause="satire", publish="on")
    made = Precedent.objects.filter(content=REPORT["text"])
    assert list(made.values_list("key", "status", "decision", "clause__key", "made_from")) == [
        ("P-005", "published", "allow_content", "satire", case.pk)
    ]


def test_a_case_cannot_adopt_a_precedent_with_another_answer(curator, case, policy):
    allowed = policy.precedents.get(key="P-002")
    assert "P-002 was made from R-001" in edit(curator, case, own_precedent=allowed.pk).text


def test_a_contradiction_is_shown_on_its_field_along_with_other_errors(curator, case, policy):
    draft = make_precedent(policy, "otter", status="draft")
    changes = {"own_precedent": policy.precedents.get(key="P-002").pk, "report_count": -1}
    form = edit(curator, case, other_precedents=[draft.pk], **changes).context["adminform"].form
    assert set(form.errors) == {"report_count", "own_precedent", "other_precedents"}


def test_another_policys_precedent_is_not_taken_for_the_one_with_its_id(curator, case):
    foreign = make_precedent(make_policy("other"), "otter", key="P-002")
    form = edit(curator, case, own_precedent=foreign.pk).context["adminform"].form
    assert form.errors == {
        "own_precedent": [f"P-002 is a precedent of Other rules, not of {case.case_set.policy}."]
    }


def test_a_label_that_contradicts_the_cases_precedent_is_refused_on_its_field(curator, label_case):
    rule(curator, label_case, verdict=label_case.verdict, clause="spam", publish="on")
    other = next(each for each in label_case.case_set.labels if each != label_case.verdict)
    form = edit(curator, LabelCase.objects.get(), label=other, text="").context["adminform"].form
    assert set(form.errors) == {"text", "label"}
    assert "has another answer" in form.errors["label"][0]


def test_a_new_sets_file_cannot_bring_a_contradiction(own, case_set):
    bundle = bundle_of(case_set)
    bundle["precedents"][-1]["decision"] = "allow_content"
    assert OPPOSITE in refusal(json.dumps(bundle), set="copy")


@pytest.mark.parametrize("relation", ["deciding", "other", "predecessor"])
def test_a_successor_must_be_one_that_a_search_on_the_case_finds(curator, case, policy, relation):
    first, second = policy.precedents.all()[:2]
    if relation == "other":
        case.other_precedents.add(second)
    elif relation == "predecessor":
        edit(curator, first, superseded_by=second.pk)
    old = first if relation == "deciding" else second
    twin = make_precedent(policy, REPORT["text"])
    assert "P-005 has the text of R-001" in edit(curator, old, superseded_by=twin.pk).text
    bundle = bundle_of(case.case_set) | {"cases": []}
    changed = next(each for each in bundle["precedents"] if each["id"] == old.key)
    changed |= {"status": "superseded", "superseded_by": "P-005"}
    assert "P-005 has the text of R-001" in refusal(json.dumps(bundle), set="drill", update=True)


def test_a_case_cannot_take_the_text_of_its_precedents_successor(curator, case, policy):
    successor = policy.precedents.get(key="P-004")
    edit(curator, case.deciding_precedent, superseded_by=successor.pk)
    said = "Its successor P-004 decides this very post"
    assert said in edit(curator, case, text=successor.content).text
    assert said in refusal(
        f"id,text\nR-001,{successor.content}\n", set="drill", id="id", update=True
    )


def test_a_ruling_cannot_supersede_a_precedent_out_of_another_keys_reach(curator, case, own):
    make_case(case.case_set, text="A second post.", deciding_precedent=own.pk)
    edit(curator, Case.objects.get(pk=case.pk), text="A second post.")
    page = rule(curator, case, verdict="allow_content", clause="hate", publish="on")
    assert "has the text of R-002" in page.text
    assert Precedent.objects.get(pk=own.pk).status == "published"


@pytest.mark.parametrize(("clause", "key"), [("spam", SPAM), ("safe", SAFE)])
def test_a_clause_that_a_triage_key_uses_is_not_retired(curator, policy, triage_set, clause, key):
    Precedent.objects.filter(clause__key="spam").update(status="retired")
    edit(
        curator,
        policy.clauses.get_or_create(key=clause, defaults={"title": "Safe", "text": "Fine."})[0],
    )
    make_triage_case(triage_set, "easy", key)
    assert "still used by T-001" in edit(curator, policy.clauses.get(key=clause), retired="on").text
    bundle = bundle_of(triage_set)
    bundle["policy"]["clauses"] = [c for c in bundle["policy"]["clauses"] if c["key"] != clause]
    bundle["precedents"] = []
    report = load(json.dumps(bundle), set="inbox", update=True)
    assert "still used by T-001" in " ".join(report.notes)
    assert not policy.clauses.get(key=clause).retired


def test_no_triage_key_takes_a_retired_clause(curator, policy, triage_set):
    Precedent.objects.filter(clause__key="spam").update(status="retired")
    edit(curator, policy.clauses.get(key="spam"), retired="on")
    case = TriageCase.objects.get(pk=make_triage_case(triage_set, "easy", SAFE).pk)
    message = {"id": case.posts.get().pk, "text": "Buy.", "source": "marketplace", "position": 1}
    fields = {"TOTAL_FORMS": 1, "INITIAL_FORMS": 1} | {
        f"0-{k}": v for k, v in (message | SPAM).items()
    }
    assert "is retired" in edit(curator, case, **{f"posts-{k}": v for k, v in fields.items()}).text
    assert "is retired" in rule(curator, case, verdict="FLAG", **SPAM).text
    bundle = bundle_of(triage_set)
    bundle["cases"][0]["posts"][0]["answer_key"] |= SPAM
    assert "has been retired" in refusal(json.dumps(bundle), set="inbox", update=True)
    assert case.revisions.count() == 1


def test_a_successor_never_changes_the_status_unseen(curator, policy):
    first, second = policy.precedents.all()[:2]
    draft = make_precedent(policy, "otter", status="draft")
    for record, changes in [(first, {"status": "retired"}), (draft, {})]:
        page = edit(curator, record, superseded_by=second.pk, **changes)
        assert "Only a superseded precedent has a successor" in page.text
    done = edit(curator, first, superseded_by=second.pk)
    assert "P-001 is now superseded by P-002." in curator.get(done.url).text
    assert "Only a superseded" in edit(curator, first, status="published").text
    assert edit(curator, first, status="published", superseded_by=None).status_code == 302
    history = curator.get(f"/admin/precedents/precedent/{first.pk}/history/").text
    assert "Status: “Published” became “Superseded”" in history
