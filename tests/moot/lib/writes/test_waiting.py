import sqlite3
from contextlib import closing

import pytest
from django.db import OperationalError, connection, transaction

from moderation.models import StarterLoad
from moot.lib import outages

pytestmark = pytest.mark.skipif(connection.vendor != "sqlite", reason="only SQLite has one writer")


@pytest.fixture
def other(transactional_db):
    with closing(sqlite3.connect(connection.settings_dict["NAME"])) as other:
        other.execute("BEGIN IMMEDIATE")
        yield other


def write():
    StarterLoad.objects.create(name="mine")


@pytest.mark.parametrize("writing", [write, transaction.atomic(write)])
def test_a_writer_tries_until_the_lock_is_free_and_writes_once(writing, other):
    tries = []

    def free_it_at_the_fifth(execute, *arguments):
        tries.append(None)
        if len(tries) == 5:
            other.rollback()
        return execute(*arguments)

    with connection.execute_wrapper(free_it_at_the_fifth):
        writing()
    assert StarterLoad.objects.filter(name="mine").count() == 1


def test_it_gives_up_after_the_timeout(other, monkeypatch):
    monkeypatch.setitem(connection.settings_dict["OPTIONS"], "timeout", 0.1)
    with pytest.raises(OperationalError) as failure:
        write()
    assert outages.cause_of(failure.value) == "The database is busy."


def test_another_error_is_not_tried_again(db):
    tries = []

    def counting(execute, *arguments):
        tries.append(None)
        return execute(*arguments)

    with connection.execute_wrapper(counting), pytest.raises(OperationalError):
        connection.cursor().execute("SELECT * FROM missing")
    assert len(tries) == 1
