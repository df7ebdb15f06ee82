"""The lease, on real connections. Any `Leased` model would do; a snapshot needs the least."""

import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connections, transaction
from django.utils import timezone

from moot.lib.jobs import lease as leases
from moot.lib.jobs.lease import RELEASED, Lease
from research.models import Snapshot
from tests.support.processes import eventually

ROWS = Snapshot.objects.all()
HOLD_A_LOCK = """
import filelock, sys
with filelock.FileLock(sys.argv[1]):
    print(flush=True)
    sys.stdin.read()
"""


@pytest.fixture
def row(case):
    return Snapshot.objects.create(case_set=case.case_set)


def can_take(row, lock_file=None, rows=ROWS):
    with Lease(row, lock_file).taken(rows) as is_taken:
        return is_taken


def expire():
    ROWS.update(claimed_until=timezone.now() - timedelta(seconds=1))


def test_it_is_held_until_its_block_ends(row):
    with Lease(row).taken(ROWS) as is_taken:
        assert is_taken
        assert not can_take(row)
        assert ROWS.get().is_claimed
    assert ROWS.values("claim", "claimed_until").get() == RELEASED
    assert can_take(row)


def test_a_row_with_no_work_left_is_not_taken(row):
    assert not can_take(row, rows=ROWS.filter(wanted=True))


def test_after_an_exception_it_is_left_to_expire(row):
    with pytest.raises(ZeroDivisionError), Lease(row).taken(ROWS):
        raise ZeroDivisionError
    assert not can_take(row)
    expire()
    assert can_take(row)


def test_a_holder_that_was_taken_over_stores_nothing(row):
    first, second = Lease(row), Lease(row)
    with first.taken(ROWS):
        expire()
        with second.taken(ROWS):
            assert (first.renew(stamp="first"), first.release(stamp="first")) == (False, False)
            assert (ROWS.get().stamp, ROWS.get().is_claimed) == ("", True)
            assert second.release(stamp="second")
    assert ROWS.get().stamp == "second"


def test_a_holder_learns_that_it_was_cancelled(row):
    with (lease := Lease(row)).taken(ROWS):
        assert lease.renew(stamp="before")
        ROWS.update(**RELEASED)
        assert not lease.renew(stamp="after")
    assert ROWS.get().stamp == "before"


def test_of_eight_threads_one_takes_it(transactional_db, row):
    together = threading.Barrier(8, timeout=60)

    def take(_):
        try:
            together.wait()
            with Lease(row).taken(ROWS) as is_taken:
                together.wait()
                return is_taken
        finally:
            connections.close_all()

    with ThreadPoolExecutor(8) as pool:
        assert sum(pool.map(take, range(8))) == 1


def test_it_renews_itself_only_while_its_block_runs(transactional_db, row, monkeypatch):
    monkeypatch.setattr(leases, "_RENEW_SECONDS", 0.01)

    def is_renewing():
        return any(thread.name == "lease" for thread in threading.enumerate())

    with Lease(row).taken(ROWS):
        expire()
        eventually(lambda: ROWS.get().is_claimed)
    eventually(lambda: not is_renewing())


def test_a_lock_file_needs_no_renewal_during_a_long_transaction(
    transactional_db, row, tmp_path, monkeypatch
):
    monkeypatch.setattr(leases, "_LASTS", timedelta(0))
    with (lease := Lease(row, tmp_path / "claim")).taken(ROWS), transaction.atomic():
        ROWS.update(stamp="begun")
        time.sleep(0.01)
        with ThreadPoolExecutor(1) as elsewhere:  # It must not wait for the database, either.
            assert not elsewhere.submit(can_take, row, tmp_path / "claim").result(10)
        assert lease.release(stamp="done")
    assert can_take(row, tmp_path / "claim")


def test_a_killed_holder_of_a_lock_file_is_taken_over_at_once(row, tmp_path):
    file = tmp_path / "claim"
    with pytest.raises(ZeroDivisionError), Lease(row, file).taken(ROWS):
        raise ZeroDivisionError  # This leaves its claim in the row, as a killed process does.
    command = [sys.executable, "-c", HOLD_A_LOCK, file]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        holder.stdout.readline()
        assert not can_take(row, file)
        holder.kill()
    assert can_take(row, file)
