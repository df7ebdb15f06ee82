"""Whatever the admin lets a curator do, the set still exports to a file that imports."""

import pytest

from moderation import secrecy
from moderation.curation.services import draft_precedent
from moderation.importing.set_file import dump
from moderation.models import Case, CaseSet, Post
from moderation.models.cases import LabelCase, TriageCase
from precedents.models import Clause, Precedent
from tests.moderation.importing.loading import KEYED, POLICY, WIDE, load, refusal
from tests.support.cast import REPORT, SCAM, edit, make_case, make_precedent, make_triage_case


def dumped(slug):
    return b"".join(dump(CaseSet.objects.get(slug=slug)))


def saved(response):
    assert response.status_code == 302, response.context["errors"]


def edit_message(curator, **changes):
    case, post = TriageCase.objects.get(), Post.objects.get()
    row = {"id": post.pk, "case": case.pk, "text": post.text, "position": post.position}
    row |= {"source": post.metadata.get("source", ""), **post.answer_key}
    fields = {f"posts-0-{name}": value for name, value in row.items()}
    fields |= {"posts-TOTAL_FORMS": 1, "posts-INITIAL_FORMS": 1}
    return edit(curator, case, **fields | changes)


def test_an_imported_message_needs_a_category_to_become_medium(curator):
    load("id,text,key\n1,Win a prize,block\n", task="triage", **KEYED)
    assert "needs a category" in edit_message(curator, difficulty="medium").text
    full = {"posts-0-category": "scam", "posts-0-severity": "high"}
    saved(edit_message(curator, difficulty="medium", **full))
    assert load(dumped("team"), set="copy").cases.added == 1


def test_a_policy_keeps_its_last_clause(curator):
    load(WIDE, **KEYED)
    assert "needs a clause" in edit(curator, Clause.objects.get(), retired="on").text


def test_a_precedent_made_from_long_notes_imports(case_set, settings):
    note = "a" * (settings.MOOT_MAX_POST_CHARS * 2 // 3)
    draft_precedent(case=make_case(case_set, thread_context=note, media_description=note))
    assert load(dumped("drill"), set="copy").cases.added == 1


@pytest.mark.parametrize("task", ["review", "triage"])
def test_an_edit_keeps_the_columns_that_an_import_showed(curator, case_set, triage_set, task):
    case = make_case(case_set) if task == "review" else make_triage_case(triage_set, "easy", SCAM)
    slug = case.case_set.slug
    load(f"id,lang\n{case.key},en\n", set=slug, text="", id="id", show=["lang"], update=True)
    if task == "review":
        saved(edit(curator, case, explanation="New words."))
    else:
        saved(edit_message(curator, **{"posts-0-explanation": "New words."}))
    assert Post.objects.get().metadata["fields"] == [["lang", "en"]]


def test_an_update_carries_a_retired_clause_and_the_policys_labeller(curator):
    rows = "id,text,key,rule\n1,Win,spam,spam\n2,Lunch,fine,small-talk\n"
    load(rows, clause="rule", policy=POLICY, **KEYED)
    load(dumped("team"), set="copy")
    policy = CaseSet.objects.get(slug="team").policy
    lunch = LabelCase.objects.get(case_set__slug="team", key="2")
    saved(edit(curator, lunch, clause=policy.clauses.get(key="spam").pk))
    saved(edit(curator, policy.clauses.get(key="small-talk"), retired="on", publish="on"))
    load(dumped("team"), set="copy", update=True)
    assert dumped("copy") == dumped("team")
    saved(edit(curator, policy, labelled_by="model"))
    assert "wording unchanged" in load(dumped("team"), set="copy", update=True).policy
    assert dumped("copy") == dumped("team")


def test_an_update_can_retire_a_precedent_that_repeats_an_exams_case(curator, case, policy):
    precedent = make_precedent(policy, REPORT["text"])
    published = dumped("drill")
    load(published, set="copy")
    for each in Case.objects.all():
        secrecy.seal(case_set=each.case_set, cases=[each.pk], sitters=[], team=None)
    saved(edit(curator, precedent, status="retired", tags=[]))
    assert load(dumped("drill"), set="copy", update=True).precedents.changed == 1
    assert "open exam" in refusal(published, set="copy", update=True)


def test_the_precedent_made_from_a_case_can_be_retired_as_advised(curator, case):
    precedent = draft_precedent(case=case)
    Precedent.objects.filter(pk=precedent.pk).update(status="published")
    assert "retire it first" in edit(curator, case, verdict="allow_content").text
    saved(edit(curator, precedent, status="retired", tags=[]))
    saved(edit(curator, case, verdict="allow_content"))
