import sqlite3

import pytest
from django.db import OperationalError, connection

from moot.lib import outages
from moot.server import bodies
from players import sessions
from players.permissions import may_import

FULL = "The disk is full. Try again shortly."
FAULT = "Moot failed, and has logged the cause."


def from_sqlite(code):
    error = OperationalError()
    error.__cause__ = sqlite3.OperationalError()
    error.__cause__.sqlite_errorcode = code
    return error


@pytest.mark.parametrize(
    ("error", "answer", "level"),
    [
        (
            from_sqlite(sqlite3.SQLITE_FULL),
            (503, FULL),
            "WARNING",
        ),
        (from_sqlite(sqlite3.SQLITE_ERROR), (500, FAULT), "ERROR"),
        (ValueError(), (500, FAULT), "ERROR"),
    ],
)
def test_an_upload_that_cannot_be_vetted_is_refused(monkeypatch, caplog, error, answer, level):
    def fail(key):
        raise error

    monkeypatch.setattr(sessions, "user_of", fail)
    monkeypatch.setattr(bodies.connections, "close_all", lambda: None)
    assert bodies._refusal(may_import, "", "a-session") == answer
    assert [record.levelname for record in caplog.records] == [level]


def test_a_statement_at_fault_is_no_outage(db):
    with pytest.raises(OperationalError) as too_wide, connection.cursor() as cursor:
        cursor.execute("SELECT " + ", ".join(["1"] * 40_000))
    assert outages.cause_of(too_wide.value) is None
    assert outages.cause_of(OperationalError()) == "The database is unavailable."
