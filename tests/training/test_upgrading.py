"""Records as 0.1.0 left them come under the rules on keys."""

from importlib import import_module

import pytest
from django.apps import apps
from django.db.models import F

from moderation import secrecy
from moderation.models import Decision, Disclosure, Fingerprint, Run, Seal
from tests.support.cast import act, begin, make_case, make_set
from tests.training.conftest import sit
from tests.training.rooms.room_steps import open_room
from tests.training.test_same_post import Agent, attempt_of
from training.drills.services import start_drill
from training.rooms import services as rooms


@pytest.fixture
def upgrade():
    def from_the_old_records():
        Seal.objects.exclude(kind="assigned").delete()
        for model in (Fingerprint, Disclosure):
            model.objects.all().delete()
        Run.objects.update(difficulty="", purpose="")
        Decision.objects.filter(attempt__gt=1).update(attempt=F("attempt") - 1)
        for name in (
            "moderation.migrations.0008_fingerprint_stored_posts",
            "training.migrations.0003_apply_the_rules_on_keys",
            "training.migrations.0004_run_purposes",
        ):
            for operation in import_module(name).Migration.operations:
                operation.code(apps, None)

    return from_the_old_records


def test_answers_given_after_the_key_are_renumbered(upgrade, four, policy, ana, cleo):
    copy, agent = make_case(make_set(policy, "other"), text="Post 0."), Agent(ana)
    act(begin(ana, copy), "escalate")
    agent.step(agent.reset(four[1]))
    rooms.close(room=open_room(cleo, four[2], ana))
    for case in four[:2] + four[3:]:
        act(begin(ana, case), "escalate")
    agent.step(agent.reset(four[3]))  # Only after her own answer.
    upgrade()
    own = Decision.objects.filter(player=ana.player).order_by("pk")
    assert [each.attempt for each in own] == [1, 2, 2, 1]
    assert attempt_of(ana, four[2]) == 2


def test_what_is_open_is_sealed(upgrade, four, ana, cleo):
    begin(ana, four[0], mode="exam")
    room = open_room(cleo, four[1], ana)
    upgrade()
    assert set(secrecy.sealed_cases(ana)) == {four[0].pk, four[1].pk}
    rooms.close(room=room)
    assert set(secrecy.sealed_cases(ana)) == {four[0].pk}


def test_an_attempt_gets_its_difficulty(upgrade, assign, four, ana):
    sit(assign(), ana)
    upgrade()
    assert Run.objects.get().difficulty == "easy"


def test_each_run_gets_the_purpose_that_a_new_one_has(upgrade, assign, four, ana):
    begin(ana, four[0])
    start_drill(user=ana, case_set=four[0].case_set)
    sit(assign(), ana)
    purposes = Run.objects.order_by("pk").values_list("purpose", flat=True)
    assert list(purposes.all()) == ["", "drill", "assignment"]
    upgrade()
    assert list(purposes.all()) == ["", "drill", "assignment"]
