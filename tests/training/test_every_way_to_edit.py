"""The admin, a ruling and an import each change keys, and must hold to the same rules."""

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
    SCAM,
    admin_form,
    edit,
    make_case,
    make_precedent,
    make_queue,
    make_set,
    make_triage_case,
    revise,
    url_of,
)
from training.assignments import services as assignments

ROW = {"set": "drill", "text": "", "id": "id", "answer": "key", "clause": "rule", "update": True}


@pytest.fixture
def rule(root, signed_in):
    def send(case, verdict, clause="hate", **fields):
        fields |= {"revision": Case.objects.get(pk=case.pk).revision_id, "reason": "So ruled."}
        path = f"/training/cases/{case.pk}/0/"
        return signed_in(root).post(path, {"verdict": verdict, "clause": clause, **fields})

    return send


@pytest.fixture(params=["form", "ruling", "table", "bundle"])
def refused(request, curator, rule, case):
    """Tries to make the case's key Allow under a clause, and returns what is said against it."""

    def attempt(clause):
        before = Case.objects.get(pk=case.pk).revision_id
        match request.param:
            case "form":
                pk = case.case_set.policy.clauses.get(key=clause).pk
                said = edit(curator, case, verdict="allow_content", clause=pk).text
            case "ruling":
                said = rule(case, "allow_content", clause).text
            case "table":
                said = refusal(f"id,key,rule\nR-001,allow,{clause}\n", **ROW)
            case "bundle":
                bundle = bundle_of(case)
                bundle["cases"][0] |= {"verdict": "allow_content", "clause": clause}
                said = refusal(json.dumps(bundle), set="drill", update=True)
        assert Case.objects.get(pk=case.pk).revision_id == before
        return said

    return attempt


def bundle_of(case):
    return json.loads(b"".join(dump(Case.objects.get(pk=case.pk).case_set)))


def opened(client, record):
    seen = client.get(url_of(record)).context["seen_change"]
    return admin_form(client, url_of(record)) | {"seen_change": seen}


def retire_satire(curator, policy, **changes):
    Precedent.objects.filter(clause__key="satire").update(status="retired")
    clause = policy.clauses.get(key="satire")
    assert edit(curator, clause, retired="on", **changes).status_code == 302


def test_no_key_cites_a_clause_that_is_on_its_way_out(curator, policy, refused):
    retire_satire(curator, policy, publish=None)
    assert "retired" in refused("satire")


def test_no_key_parts_from_the_precedent_made_from_it(case, rule, refused):
    rule(case, "remove_content", publish="on")
    assert "P-005 " in refused("hate")


def test_a_key_may_change_with_that_precedent_or_once_it_is_retired(case, rule, curator):
    rule(case, "remove_content", publish="on")
    bundle = bundle_of(case)
    bundle["cases"][0]["verdict"] = bundle["precedents"][-1]["decision"] = "allow_content"
    load(json.dumps(bundle), set="drill", update=True)
    assert Case.objects.get().verdict == "allow_content"
    edit(curator, Precedent.objects.get(key="P-005"), status="retired")
    edit(curator, case, verdict="escalate")
    assert Case.objects.get().verdict == "escalate"


def test_a_label_case_is_held_to_both(curator, policy, label_case, rule):
    record = LabelCase.objects.get(pk=label_case.pk)
    edit(curator, record, clause=policy.clauses.get(key="satire").pk, retired="on")
    retire_satire(curator, policy)
    assert "retired or not yet published" in edit(curator, record, retired=None).text
    rule(record, "NSFW", publish="on")
    assert "has another answer" in edit(curator, record, label="fine").text


def test_no_key_lists_a_precedent_whose_successor_is_retired(curator, policy, case):
    old, new = (policy.precedents.get(key=key) for key in ("P-003", "P-004"))
    edit(curator, old, superseded_by=new.pk)
    edit(curator, new, status="retired")
    assert "successor P-004 is not published" in edit(curator, case, deciding_precedent=old.pk).text
    bundle = bundle_of(case)
    bundle["cases"][0]["other_precedents"] = ["P-003"]
    assert "lists P-003, whose successor P-004 is not published" in refusal(
        json.dumps(bundle), set="copy"
    )


@pytest.mark.parametrize(
    ("change", "told"), [("import", "Verdict is “Allow”"), ("exam", "Kept for exams is “True”")]
)
def test_an_open_form_is_refused_once_after_an_unlogged_change(curator, case, assign, change, told):
    form = opened(curator, case)
    if change == "import":
        load("id,key,rule\nR-001,allow,satire\n", **ROW)
    else:
        assignments.close(assignment=assign(keep_for_exams=True))
    stored = Case.objects.values().get()
    page = curator.post(url_of(case), form)
    assert told in page.text
    assert Case.objects.values().get() == stored
    form["seen_change"] = page.context["seen_change"]
    assert curator.post(url_of(case), form).status_code == 302


def test_an_open_form_sees_an_import_that_changes_only_the_post(curator, case):
    form = opened(curator, case)
    load("id,text\nR-001,Reworded.\n", set="drill", id="id", update=True)
    assert "Text is “Reworded.”" in curator.post(url_of(case), form).text


def test_a_ruling_is_in_the_history_of_a_case_of_any_task(curator, rule, label_case, triage_set):
    labelled = LabelCase.objects.get(pk=label_case.pk)
    queue, form = TriageCase.objects.get(pk=make_queue(triage_set).pk), opened(curator, labelled)
    rule(labelled, "fine")
    rule(queue, "BLOCK", category="scam", severity="high")
    assert "root changed this" in curator.post(url_of(labelled), form).text
    for record in (labelled, queue):
        assert "the key: So ruled." in curator.get(url_of(record, "history")).text


def test_another_answer_with_the_same_reason_is_not_a_double_click(case, rule):
    rule(case, "remove_content")
    rule(case, "allow_content")
    assert (Case.objects.get().verdict, case.rulings.count()) == ("allow_content", 2)


def test_a_ruling_on_a_twin_does_not_publish_an_exams_case(assign, case, policy, rule):
    twin = make_case(make_set(policy, "other"))
    assign()
    assert "open exam" in rule(twin, "remove_content", publish="on").text
    assert not Precedent.objects.filter(content=REPORT["text"]).exists()


@pytest.mark.parametrize("status", ["retired", "superseded"])
def test_a_withdrawn_precedent_has_a_page_and_so_gives_a_case_away(
    assign, four, policy, curator, status
):
    successor = policy.precedents.get(key="P-001") if status == "superseded" else None
    make_precedent(policy, "POST 0.", status=status, superseded_by=successor)
    draft = draft_precedent(case=four[1])
    Precedent.objects.filter(pk=draft.pk).update(content="Reworded.")
    assert sorted(assign().plan) == [case.pk for case in four[1:]]
    page = edit(curator, draft, status=status, superseded_by=successor and successor.pk)
    assert "open exam" in page.text
    bundle = bundle_of(four[1])
    bundle["precedents"][-1] |= {"status": status, "superseded_by": "P-001" if successor else ""}
    assert "open exam" in refusal(json.dumps(bundle), set="drill", update=True)


def test_a_set_is_not_kept_for_exams_under_a_practice_assignment(assign, case, curator):
    assign(mode="practice")
    assert "Close it first" in edit(curator, case.case_set, for_exams="on").text
    bundle = bundle_of(case)
    bundle["set"]["for_exams"] = True
    assert "Close it first" in refusal(json.dumps(bundle), set="drill", update=True)


def test_upholding_an_imported_message_keeps_its_category(curator, triage_set):
    case = make_triage_case(triage_set, "easy", SCAM)
    case.posts.update(metadata={})  # As imported, and then given a category in the admin.
    revise(case=case, by=None)
    key, path = case.posts.get().answer_key, f"/training/cases/{case.pk}/0/"
    shown = {field.name: field.value() or "" for field in curator.get(path).context["form"]}
    assert curator.post(path, shown | {"reason": "It stands."}).status_code == 302
    assert (case.rulings.get().corrected, case.posts.get().answer_key) == (False, key)


def test_a_retired_case_can_be_upheld_under_a_retired_clause(curator, policy, case_set, rule):
    case = make_case(case_set, clause=policy.clauses.get(key="satire").pk)
    Case.objects.filter(pk=case.pk).update(retired=True)
    retire_satire(curator, policy, publish="on")
    assert rule(case, "remove_content", "satire").status_code == 302
    assert not case.rulings.get().corrected
