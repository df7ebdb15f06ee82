"""Copies SQLite's write-ahead log into the database, so that the log can start again."""

import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from django.db import connection

LOG_BYTES = 16_000_000


def database_file() -> Path:
    return Path(connection.settings_dict["NAME"]).resolve()


def checkpoint_if_due(file: Path) -> None:
    # After a long write or on a full disk, the commits stay in the log until the next try.
    with suppress(FileNotFoundError, sqlite3.DatabaseError):
        if Path(f"{file}-wal").stat().st_size > LOG_BYTES:
            checkpoint(file)


def checkpoint(file: Path) -> None:
    """One connection keeps writers out while another copies the log. A FULL checkpoint would wait
    for readers, such as a backup, and would go ahead without the write lock if that were busy."""
    with (
        closing(sqlite3.connect(file, timeout=1)) as lock,
        closing(sqlite3.connect(file, timeout=1)) as copier,
    ):
        for each in (lock, copier):
            each.executescript("PRAGMA synchronous=FULL; PRAGMA fullfsync=ON")
        lock.execute("BEGIN IMMEDIATE")
        copier.execute("PRAGMA wal_checkpoint(PASSIVE)")
