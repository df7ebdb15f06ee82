import sqlite3
from contextlib import closing
from types import SimpleNamespace

import psutil
import pytest
from django.db import connection, connections

from moot.database import sqlite
from moot.lib.writes import checkpoints
from tests.support.processes import eventually

pytestmark = pytest.mark.skipif(connection.vendor != "sqlite", reason="needs SQLite")


@pytest.fixture
def file(tmp_path, monkeypatch):
    monkeypatch.setitem(connection.settings_dict, "NAME", tmp_path / "moot.db")
    return tmp_path / "moot.db"


@pytest.fixture
def writer(file):
    with closing(sqlite3.connect(file, isolation_level=None)) as writer:
        writer.executescript("PRAGMA journal_mode=WAL; CREATE TABLE t AS SELECT zeroblob(100000)")
        yield writer


def test_no_checkpoint_runs_beside_a_writer(file, writer):
    writer.execute("BEGIN IMMEDIATE")
    with pytest.raises(sqlite3.OperationalError, match="locked"):
        checkpoints.checkpoint(file)
    assert file.stat().st_size < 100_000
    writer.commit()
    checkpoints.checkpoint(file)
    assert file.stat().st_size > 100_000


def test_the_log_is_kept_short_without_sqlites_own_checkpoints(db, file, monkeypatch):
    """`db` comes first, or its transaction could open on this file and hold the write lock."""
    monkeypatch.setattr(checkpoints, "LOG_BYTES", 50_000)
    with sqlite.checkpointing(), closing(connections.create_connection("default")) as own:
        cursor = own.cursor()
        pragmas = {"wal_autocheckpoint": 0, "synchronous": 2, "fullfsync": 1}
        assert {name: cursor.execute(f"PRAGMA {name}").fetchone()[0] for name in pragmas} == pragmas
        cursor.execute("CREATE TABLE t AS SELECT zeroblob(100000)")
        eventually(lambda: file.stat().st_size > 100_000, 10)
        cursor.execute("INSERT INTO t VALUES (1)")
        assert file.with_name("moot.db-wal").stat().st_size <= 50_000


@pytest.mark.parametrize(
    ("outer", "inner", "options", "is_remote"),
    [("ext4", "nfs4", "rw", True), ("nfs4", "ext4", "rw", False), ("", "NTFS", "rw,remote", True)],
)
def test_a_network_drive_is_named(file, monkeypatch, caplog, outer, inner, options, is_remote):
    mounts = [
        SimpleNamespace(mountpoint="/", fstype=outer, opts="rw"),
        SimpleNamespace(mountpoint=str(file.parent), fstype="autofs", opts="rw"),
        SimpleNamespace(mountpoint=str(file.parent), fstype=inner, opts=options),
    ]
    monkeypatch.setattr(psutil, "disk_partitions", lambda every: mounts)
    sqlite.warn_of_network_drive()
    assert ("is on a network drive" in caplog.text) == is_remote
