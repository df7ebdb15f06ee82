"""In a set that a model labelled, an answer that a curator gave is a person's."""

from importlib import import_module

import pytest
from django.apps import apps

from moderation.curation.services import draft_precedent
from moderation.models import Case
from tests.moderation.importing.loading import load
from tests.support.cast import SAFE, SPAM, edit, make_case, make_set, make_triage_case

CHIP = "Model-labelled"


@pytest.fixture
def case(policy):
    return make_case(make_set(policy, labelled_by="model"))


def ruling_page(case, position=0):
    return f"/training/cases/{case.pk}/{position}/"


def rule(client, case, position=0, **fields):
    fields |= {"revision": Case.objects.get(pk=case.pk).revision_id, "reason": "So ruled."}
    assert client.post(ruling_page(case, position), fields).status_code == 302


@pytest.mark.parametrize("way", ["admin", "ruling"])
def test_a_corrected_key_is_by_people(curator, case, way):
    assert CHIP in curator.get(ruling_page(case)).text
    if way == "admin":
        edit(curator, case, verdict="allow_content")
    else:
        rule(curator, case, verdict="allow_content", clause="hate")
    assert CHIP not in curator.get(ruling_page(case)).text
    assert 'labelled_by">People<' in curator.get("/admin/moderation/case/").text
    case.refresh_from_db()
    assert case.labeller_of("remove_content", "hate") == "model"
    assert draft_precedent(case=case).labelled_by == "people"


def test_an_upheld_reworded_or_imported_key_is_still_the_models(curator, cleo, case):
    rule(curator, case, verdict="remove_content", clause="hate")
    edit(curator, case, text="Reworded.", explanation="Clearer.")
    assert CHIP in curator.get(ruling_page(case)).text
    edit(curator, case, verdict="escalate")
    fields = {"set": "drill", "text": "", "id": "id", "answer": "key", "update": True}
    load("id,key\nR-001,allow\n", by=cleo, **fields)
    assert CHIP in curator.get(ruling_page(case)).text


def test_only_the_corrected_message_of_a_queue_is_by_people(curator, policy):
    inbox = make_set(policy, "inbox", task="triage", labelled_by="model")
    queue = make_triage_case(inbox, "hard", SAFE, SPAM)
    rule(curator, queue, 1, verdict="APPROVE", category="none", severity="none")
    assert [CHIP in curator.get(ruling_page(queue, at)).text for at in (0, 1)] == [True, False]
    assert "People and a model" in curator.get("/admin/moderation/triagecase/").text


def test_the_upgrade_finds_earlier_corrections(curator, case):
    reworded = make_case(case.case_set)
    edit(curator, reworded, text="Reworded.")
    rule(curator, case, verdict="allow_content", clause="hate")
    Case.objects.update(curated_answers=[])
    import_module("moderation.migrations.0006_find_curated_answers")._find(apps, None)
    found = Case.objects.values_list("curated_answers", flat=True)
    assert list(found) == [[[0, "allow_content", "hate"]], []]


def test_a_new_case_is_as_easy_as_the_desk_starts(curator):
    for model in ("case", "labelcase", "triagecase"):
        form = curator.get(f"/admin/moderation/{model}/add/").context["adminform"].form
        assert form["difficulty"].value() == "easy"
