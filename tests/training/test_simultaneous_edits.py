"""A ruling or an assignment arrives when the admin has checked an edit, and not yet written it."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from threading import Event

import pytest
from django.core.exceptions import ValidationError
from django.db import connection, connections

from moderation.models import Case, CaseSet
from tests.support import cast
from tests.support.processes import eventually, holds_up_another
from training.disputes.forms import RulingForm
from training.models import Assignment, Ruling

pytestmark = pytest.mark.django_db(transaction=True)
SECONDS = 600  # Only ends a test that hangs. No outcome depends on how long a step takes.


@contextmanager
def before_the_first_write(rival):
    """There, start the rival on a connection of its own, and go on once it has ended or must wait
    for this one. Yields a list that then holds its future."""
    started, has_begun = [], Event()

    def note_the_beginning(execute, statement, *details):
        if statement.startswith("BEGIN"):
            has_begun.set()
        return execute(statement, *details)

    def run():
        try:
            if connection.vendor == "sqlite":
                connection.cursor().execute(f"PRAGMA busy_timeout = {SECONDS * 1000}")
            with connection.execute_wrapper(note_the_beginning):
                return rival()
        finally:
            connections.close_all()

    def must_wait():
        if connection.vendor == "sqlite":  # Each transaction takes the one lock as it begins.
            return connection.in_atomic_block and has_begun.is_set()
        return holds_up_another()

    def pause(execute, statement, *details):
        if not started and statement.startswith(("INSERT", "UPDATE", "DELETE")):
            started.append(elsewhere.submit(run))
            eventually(lambda: started[0].done() or must_wait(), SECONDS)
        return execute(statement, *details)

    with ThreadPoolExecutor(1) as elsewhere, connection.execute_wrapper(pause):
        yield started


def test_an_edit_does_not_undo_a_ruling(curator, root, case):
    given = {"verdict": "escalate", "clause": "hate", "reason": "Too close to call."}
    form = RulingForm({"revision": case.revision_id, **given}, case=Case.objects.get())
    with before_the_first_write(lambda: form.rule(by=root)) as ruling:
        assert cast.edit(curator, case, explanation="Reworded.").status_code == 302
    assert ruling[0].result() is None
    assert "Someone has changed this case" in form.non_field_errors()[0]
    assert (Case.objects.get().explanation, Ruling.objects.count()) == ("Reworded.", 0)


def retire_in_its_form(curator, case_set):
    return cast.edit(curator, case_set, retired="on")


def retire_from_the_list(curator, case_set):
    chosen = {"action": "retire", "_selected_action": case_set.pk}
    return curator.post("/admin/moderation/caseset/", chosen)


@pytest.mark.parametrize("retire", [retire_in_its_form, retire_from_the_list])
def test_a_set_is_not_retired_under_an_assignment(curator, case_set, four, assign, retire):
    with before_the_first_write(assign) as assignment:
        assert retire(curator, case_set).status_code == 302
    with pytest.raises(ValidationError, match="has no such case"):
        assignment[0].result()
    assert (CaseSet.objects.get().retired, Assignment.objects.count()) == (True, 0)
