"""Who made a set, and what that lets them change by importing."""

from importlib import import_module

from django.apps import apps
from django.contrib.admin.models import ADDITION, LogEntry

from moderation.importing.set_file import dump
from moderation.models import CaseSet
from players.models import User
from players.permissions import may_edit_policy, may_edit_set
from precedents.models import Policy
from tests.moderation.importing.loading import load, refusal

ROWS = "id,text,key\n1,Buy now,spam\n2,Lunch?,fine\n"
MINE = {"set": "mine", "id": "id", "answer": "key"}


def test_a_researcher_changes_their_own_set_and_policy_until_another_shares_it(rhea, cleo):
    other = User.objects.create_user("omar", role="researcher")
    load(ROWS, **MINE, by=rhea, policy="# Spam\nNo adverts.")
    mine = CaseSet.objects.get()
    assert (mine.created_by, mine.policy.created_by) == (rhea, rhea)
    reworded = {**MINE, "policy": "# Spam\nNo selling."}
    assert "set's maker" in refusal(ROWS.replace("Lunch", "Tea"), **MINE, update=True, by=other)
    assert "made the policy" in refusal(ROWS, **reworded, by=other)
    assert load(ROWS.replace("Lunch", "Tea"), **reworded, update=True, by=rhea).cases.changed == 1
    assert Policy.objects.get().current.number == 2

    load(ROWS, **MINE | {"set": "theirs"}, use_policy="mine", by=other)
    assert [may_edit_policy(each, mine.policy) for each in (rhea, other, cleo)] == [0, 0, 1]
    assert [may_edit_set(each, mine) for each in (rhea, other, cleo)] == [1, 0, 1]
    rhea.role = "moderator"
    assert not may_edit_set(rhea, mine)


def test_keeping_for_exams_stays_with_curators(rhea):
    load(ROWS, **MINE, by=rhea)
    head, cases = b"".join(dump(CaseSet.objects.get())).split(b'"cases"')
    kept = (b'"for_exams": false', b'"for_exams": true')
    for parts in [(head.replace(*kept), cases), (head, cases.replace(*kept))]:
        assert "kept for exams" in refusal(b'"cases"'.join(parts), set="mine", update=True, by=rhea)


def test_an_upgrade_finds_who_imported_each_set(rhea, cleo, case_set):
    load(ROWS, **MINE, by=rhea)
    load(ROWS, **MINE | {"set": "shared"}, use_policy="mine", by=cleo)
    load(ROWS, **MINE | {"set": "by-command"})
    load(ROWS + "3,More,fine\n", **MINE | {"set": "by-command"}, by=rhea)
    LogEntry.objects.log_actions(cleo.pk, [case_set], ADDITION)
    load("text\nHello\n", set="drill", by=rhea)
    for model in (CaseSet, Policy):
        model.objects.update(created_by=None)
    import_module("moderation.migrations.0014_find_makers").find_makers(apps, None)
    makers = [
        dict(model.objects.exclude(created_by=None).values_list("slug", "created_by__username"))
        for model in (CaseSet, Policy)
    ]
    assert makers == [{"mine": "rhea", "shared": "cleo"}, {"mine": "rhea"}]
