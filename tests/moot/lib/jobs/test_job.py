"""What a job gets by being declared: waking, running once, the sweep, and outages and failures."""

import sqlite3
from datetime import timedelta

import pytest
from django.db import OperationalError
from django.utils import timezone

from moot.lib.jobs import job as jobs
from moot.lib.jobs import queues
from moot.lib.jobs.job import InterruptError, Job
from research.models import Snapshot
from tests.moot.lib.test_outages import FAULT, from_sqlite

ROWS = Snapshot.objects.all()


class Stamp(Job[Snapshot], name="test.stamp"):
    pending = ROWS.filter(wanted=True)
    expected = (KeyError,)
    meanwhile = staticmethod(lambda: None)

    def run(self, row):
        self.meanwhile()
        self.lease.release(wanted=False, stamp=f"{row.stamp}ran")

    def fail(self, row, cause):
        self.lease.release(wanted=False, stamp=cause)


@pytest.fixture
def pk(case):
    return Snapshot.objects.create(case_set=case.case_set, wanted=True).pk


@pytest.fixture
def swept(monkeypatch, django_capture_on_commit_callbacks):
    """A function that sweeps for this job alone, and gives the arguments of the messages sent."""
    monkeypatch.setattr(jobs, "_jobs", [Stamp])
    monkeypatch.setattr(jobs, "_periodic", [])
    monkeypatch.setattr(jobs.connections, "close_all", lambda: None)  # A test is a transaction.
    monkeypatch.setattr(queues, "close_old_connections", lambda: None)

    def sweep():
        sent = []
        monkeypatch.setattr(jobs, "send", lambda task, *given, **_: sent.append(given))
        with django_capture_on_commit_callbacks(execute=True):
            jobs.sweep()
            assert not sent  # A message waits for the commit.
        return sent

    return sweep


def meanwhile(monkeypatch, function):
    monkeypatch.setattr(Stamp, "meanwhile", staticmethod(function))


def raising(error):
    def throw():
        raise error

    return throw


def expire():
    ROWS.update(claimed_until=timezone.now() - timedelta(seconds=1))


def test_a_lost_message_is_sent_again_and_a_repeated_one_does_nothing(pk, swept):
    (message,) = swept()
    Stamp.task.run(*message)
    Stamp.task.run(*message)
    assert (ROWS.get().stamp, swept()) == ("ran", [])


def test_a_job_that_is_running_is_neither_run_nor_swept(pk, swept, monkeypatch):
    seen = []

    def look():
        seen.extend([Stamp(pk).work(), swept()])
        expire()  # As it would while an import held SQLite's write lock.
        seen.append(swept())

    meanwhile(monkeypatch, look)
    assert Stamp(pk).work()
    assert (seen, ROWS.get().stamp) == ([False, [], []], "ran")


def test_a_job_is_not_swept_once_another_on_its_row_has_ended(pk, swept, monkeypatch):
    seen = []

    def overlap():
        expire()
        meanwhile(monkeypatch, raising(InterruptError()))
        seen.extend([Stamp(pk).work(), swept()])

    meanwhile(monkeypatch, overlap)
    assert Stamp(pk).work()
    assert (seen, swept()) == ([True, []], [(str(pk),)])


def test_an_outage_leaves_the_work_for_a_sweep(pk, swept, monkeypatch, caplog):
    meanwhile(monkeypatch, raising(from_sqlite(sqlite3.SQLITE_BUSY)))
    with pytest.raises(OperationalError):
        Stamp(pk).work()
    assert swept() == []
    expire()
    Stamp.task.run(*swept()[0])
    assert caplog.messages == ["The database is busy. A test.stamp job will be tried again."]
    assert ROWS.get().wanted


def test_a_fault_is_logged_and_ends_the_work(pk, swept, monkeypatch, caplog):
    meanwhile(monkeypatch, raising(fault := ValueError()))
    Stamp(pk).work()
    assert (ROWS.get().stamp, swept()) == (FAULT, [])
    (record,) = caplog.records
    assert (record.getMessage(), record.exc_info[1]) == (f"The test.stamp job {pk} failed", fault)


def test_an_expected_error_gives_its_own_message(pk, monkeypatch, caplog):
    meanwhile(monkeypatch, raising(KeyError(404)))
    Stamp(pk).work()
    assert (ROWS.get().stamp, caplog.records) == ("404", [])


def test_work_that_is_handed_back_is_free_at_once(pk, swept, monkeypatch):
    meanwhile(monkeypatch, raising(InterruptError()))
    Stamp(pk).work()
    assert swept() == [(str(pk),)]


def test_a_worker_that_is_stopping_begins_nothing(pk, swept, monkeypatch):
    monkeypatch.setattr(queues.stopping, "is_set", lambda: True)
    Stamp.task.run(pk)
    assert ROWS.get().wanted


@pytest.mark.parametrize(
    ("error", "goes_on", "message"),
    [
        (ValueError(), True, "A sweep failed"),
        (OperationalError(), False, "The database is unavailable. Unfinished work will wait."),
    ],
)
def test_a_sweep_goes_on_after_a_fault_but_not_in_an_outage(
    db, swept, caplog, error, goes_on, message
):
    reached = []
    jobs.periodic(raising(error))
    jobs.periodic(lambda: reached.append(True))
    swept()
    assert (bool(reached), caplog.messages) == (goes_on, [message])
