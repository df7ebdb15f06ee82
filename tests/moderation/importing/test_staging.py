"""On SQLite an import writes in many transactions, and is still all or nothing."""

import io
import re
import sqlite3
import subprocess
import sys
import zipfile
from contextlib import closing
from copy import copy

import pytest
from django.apps import apps
from django.contrib import admin
from django.core.management import call_command
from django.db import connection
from django.urls import reverse

from moderation.curation import starter_parts
from moderation.curation.services import cases_changed
from moderation.curation.writer import CaseWriter
from moderation.importing.writing.staged import StagedImport
from moderation.models import Case, CaseSet, Decision, Disclosure
from moot.backups import writing as backups
from moot.database import preparation
from moot.lib.models import StagedRange
from moot.lib.writes import staging
from moot.lib.writes.turns import Turns
from moot.retention import erasing
from players.models import Player
from tests.moderation.importing.loading import (
    KEYED,
    POLICY,
    RATED,
    WIDE,
    case,
    decisions,
    everything,
    load,
)
from tests.moot.api.conftest import api  # noqa: F401
from tests.support import cast, processes

pytestmark = pytest.mark.skipif(connection.vendor != "sqlite", reason="only SQLite stages rows")
# A new case, a new rater, a new rating by a known one, and a correction.
MORE = """id,text,topic,key,ana,ben,cy,bot
2,Lunch at noon?,chat,fine,spam,spam,fine,unsure
3,Cheap pills here,ads,,spam,spam,spam,fine
4,Migrants are vermin.,news,spam,spam,fine,spam,spam
5,Win a prize now,ads,spam,fine,fine,fine,spam
"""
MORE_RATED = {**RATED, "raters": ["ana", "ben", "cy"], "update": True}
INTO = {"a new set": {"set": "other", "policy": POLICY}, "an existing set": {}}


class StopError(Exception):
    pass


def stop():
    raise StopError


@pytest.fixture
def midway(monkeypatch):
    """Does something once, when every row is staged and none is published."""
    actions, each = [], Turns.each

    def then_act(self, items, write):
        each(self, items, write)
        while actions:
            assert StagedRange.objects.exists()
            actions.pop()()

    monkeypatch.setattr(Turns, "each", then_act)
    return actions.append


def stored():
    """Every row, hidden or not."""
    return {m: list(m._base_manager.order_by("pk").values()) for m in [*everything(), StagedRange]}


def addresses():
    lists = [
        reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_changelist")
        for model in apps.get_models()
        if admin.site.is_registered(model) and model.__name__ not in {"Activity", "LogEntry"}
    ]
    own = ["", "cases/", f"cases/{case('1').pk}/", "runs/", "audits/"]
    pages = ["/", "/sets/", "/sets/other/", *(f"/sets/team/{each}" for each in own), *lists]
    routes = ["sets", "sets/team", "sets/team/cases", "sets/team/raters", "players", "runs"]
    routes += ["decisions", "decisions/export?format=jsonl", "sets/team/export?format=csv"]
    routes += ["sets/team/export?format=set", "sets/other"]
    return pages, [f"/api/v1/{route}" for route in routes]


def seen(client, path):
    response = client.get(path)
    assert response.status_code == 200 or "other" in path, path
    # The CSRF token differs in each page.
    return response.status_code, re.sub(rb"\b[a-zA-Z0-9]{64}\b", b"", response.getvalue())


@pytest.mark.parametrize("into", INTO)
def test_nobody_sees_any_of_it_before_the_end(into, midway, root, signed_in, api):  # noqa: F811
    load(WIDE, **RATED)
    (pages, routes), browser, program = addresses(), signed_in(root), api(root)

    def look():
        views = {path: seen(browser, path) for path in pages}
        views |= {path: seen(program, path) for path in routes}
        rows = {m: rows for m, rows in everything().items() if m.__name__ != "Activity"}
        return views | rows

    look()  # A first look is recorded.
    before, during = look(), {}
    midway(lambda: during.update(look()))
    load(MORE, **MORE_RATED, **INTO[into])
    assert [name for name in before if during[name] != before[name]] == []
    assert seen(program, "/api/v1/decisions") != before["/api/v1/decisions"]
    assert not StagedRange.objects.exists()


def test_a_new_set_ends_with_its_own_slugs(db):
    load(WIDE, **RATED, policy=POLICY)
    assert CaseSet.objects.values_list("slug", "policy__slug").get() == ("team", "team")


@pytest.mark.parametrize("into", INTO)
def test_what_a_failure_leaves_is_swept(into, midway, transactional_db):
    load(WIDE, **RATED)
    before = stored()
    midway(stop)
    with pytest.raises(StopError):
        load(MORE, **MORE_RATED, **INTO[into])
    assert stored() != before
    while StagedRange.objects.exists():
        staging.sweep()
    assert stored() == before
    connection.check_constraints()


def test_a_sweep_that_stops_after_any_turn_leaves_no_broken_key(
    midway, monkeypatch, transactional_db
):
    midway(stop)
    with pytest.raises(StopError):
        load(MORE, **MORE_RATED, **INTO["a new set"])
    monkeypatch.setattr(staging, "TURN_SECONDS", 0)
    monkeypatch.setattr(staging, "_DELETED_AT_ONCE", 5)
    sweeps = 0
    while StagedRange.objects.exists():
        staging.sweep(0)
        connection.check_constraints()
        sweeps += 1
    assert sweeps > 2


def test_erasing_leaves_nothing_that_a_failed_import_stored(midway, transactional_db):
    load(WIDE, **RATED)
    midway(stop)
    with pytest.raises(StopError):
        load(MORE, **MORE_RATED)
    call_command("erase", "ben", "--set", "team", "--yes", stdout=io.StringIO())
    assert Decision._base_manager.count() == Decision.objects.count() == 8


def test_a_migration_frees_no_staged_id(monkeypatch, transactional_db, ana, case):
    monkeypatch.setattr(StagedImport, "_prepared", lambda self: stop())
    with pytest.raises(StopError):
        load(WIDE, **RATED)
    reason = Decision._meta.get_field("reason")
    optional = copy(reason)
    optional.null = True
    with connection.schema_editor() as editor:  # Each remakes the table.
        editor.alter_field(Decision, reason, optional)
        editor.alter_field(Decision, optional, reason)
    monkeypatch.setattr(starter_parts, "pending", list)
    preparation.prepare()
    cast.act(cast.begin(ana, case), "allow_content", reason="Fine.")
    while StagedRange.objects.exists():
        staging.sweep()
    assert Decision.objects.get().reason == "Fine."


def test_a_set_is_deleted_with_what_a_failure_left(midway, curator):
    load(WIDE, **KEYED)
    midway(stop)
    with pytest.raises(StopError):
        load(MORE, **KEYED)
    page = reverse("admin:moderation_caseset_delete", args=[CaseSet.objects.get().pk])
    assert dict(curator.get(page).context["model_count"]) == {"sets": 1, "cases": 3}
    curator.post(page, {"post": "yes"})
    assert not Case._base_manager.exists()


def test_the_sweep_leaves_a_live_import_alone(midway, db):
    midway(staging.sweep)
    load(WIDE, **RATED)
    assert (Case.objects.count(), Decision.objects.count()) == (3, 8)


_KILLED = """
import os, signal
from moot.cli import main
from moot.lib.writes import turns

def die_after_a_few_writes(self, items, write, each=turns.Turns.each):
    each(self, list(items)[:3], write)
    os.kill(os.getpid(), signal.SIGKILL)

turns.Turns.each = die_after_a_few_writes
main()
"""


@pytest.mark.slow
@pytest.mark.parametrize("slug", ["team", "other"])
def test_a_killed_import_is_unseen_and_can_be_run_again(slug, own_processes, tmp_path):
    load(WIDE, **RATED)
    before = everything()
    (file := tmp_path / "more.csv").write_text(MORE)
    flags = f"--set {slug} --text text --id id --answer key --rater ana --rater cy".split()
    rows, environment = Case.objects.count(), processes.shared_environment()
    killed = subprocess.run(
        [sys.executable, "-c", _KILLED, "import_cases", str(file), *flags], env=environment
    )
    assert killed.returncode == -9
    assert Case._base_manager.count() > rows
    assert everything() == before
    assert processes.run("import_cases", str(file), *flags, env=environment).returncode == 0
    assert Case.objects.count() == Case._base_manager.count() == {"team": 5, "other": 7}[slug]
    connection.check_constraints()


@pytest.mark.parametrize("into", INTO)
def test_a_backup_leaves_it_out(into, midway, transactional_db, tmp_path):
    def tables(name):
        counts = backups.back_up(path := tmp_path / name).rows
        with zipfile.ZipFile(path) as file:
            return counts, {n: file.read(n) for n in file.namelist() if n.endswith(".jsonl")}

    load(WIDE, **RATED)
    before, during = tables("before"), []
    midway(lambda: during.extend(tables("during")))
    load(MORE, **MORE_RATED, **INTO[into])
    assert before[1]
    assert tuple(during) == before


def test_changes_are_worked_out_before_the_last_turn(transactional_db, monkeypatch):
    load(WIDE, **RATED)
    holds_the_lock, prepare = [], CaseWriter.prepare

    def noting(*arguments):
        holds_the_lock.append(connection.in_atomic_block)
        return prepare(*arguments)

    monkeypatch.setattr(CaseWriter, "prepare", noting)
    load("id,text,key\n3,Cheap pills here,spam\n", id="id", answer="key")
    assert set(holds_the_lock) == {False}
    assert (case("3").verdict, case("3").revision.number) == ("spam", 2)


def test_the_lock_is_free_between_turns(midway, transactional_db):
    def write_elsewhere():
        with closing(sqlite3.connect(connection.settings_dict["NAME"], timeout=0)) as other:
            other.execute("BEGIN IMMEDIATE")

    midway(write_elsewhere)
    load(WIDE, **RATED)
    assert Case.objects.count() == 3


@pytest.mark.parametrize("pages_before", [1, 2, 3])
def test_a_cursor_that_passed_its_ids_still_gets_its_rows(pages_before, midway, root, api, case):  # noqa: F811
    client, got, address = api(root), [], ["/api/v1/decisions?limit=2"]

    def decide(times):
        for _ in range(times):
            cast.act(cast.begin(root, case), "allow_content", reason="Fine.")

    def read(pages):
        for _ in range(pages):
            if address[-1]:
                page = client.get(address[-1]).json()
                got.extend(item["decision_id"] for item in page["items"])
                address.append(page["next"])

    decide(2)
    midway(lambda: (decide(5), read(pages_before)))
    load(WIDE, **RATED)
    decide(1)
    read(20)
    assert sorted(got) == list(Decision.objects.order_by("pk").values_list("pk", flat=True))
    assert len(got) == 16


def test_a_precedent_discloses_no_hidden_case(midway, ana, case):
    midway(lambda: cast.search(cast.begin(ana, case), "migrants vermin"))
    load(MORE, **MORE_RATED)
    assert not Disclosure.objects.filter(case__case_set__slug="team").exists()


def test_a_curator_is_told_that_an_id_is_being_imported(midway, curator):
    load(WIDE, **RATED)
    form = {"case_set": CaseSet.objects.get().pk, "key": "4", "text": "Mine", "difficulty": "easy"}
    said = []
    midway(lambda: said.append(curator.post(reverse("admin:moderation_labelcase_add"), form).text))
    load(MORE, **MORE_RATED)
    assert "An import is adding a case with the id 4." in said[0]


@pytest.mark.parametrize(("update", "tries"), [(False, 1), (True, 2)])
def test_an_edit_of_a_case_restarts_only_an_import_that_changes_some(update, tries, midway, db):
    load(WIDE, **RATED)
    stages = []
    midway(lambda: cases_changed(CaseSet.objects.get().pk))
    load(
        MORE, **MORE_RATED | {"update": update}, on_progress=lambda stage, *_: stages.append(stage)
    )
    assert stages.count("Writing") == tries
    assert Decision._base_manager.count() == Decision.objects.count() == 20 - update


def test_a_rater_who_is_erased_meanwhile_gains_no_rating(midway, db):
    load(WIDE, **RATED)
    ben = Player.objects.get(name="ben")
    midway(lambda: erasing.erase(ben))
    load(MORE, **MORE_RATED | {"update": False})
    assert decisions("case__key", player=ben) == [("1",), ("2",)]
    assert Case.objects.count() == 5


def test_a_slug_that_is_taken_meanwhile_makes_it_start_again(midway, policy):
    midway(lambda: cast.make_set(policy, "team", task="label", labels=["fine", "spam"]))
    load(WIDE, **RATED)
    assert CaseSet._base_manager.get().cases.count() == 3
