"""Tells a failure of the database or the disk, which will pass, from a fault in Moot."""

import errno
import logging
import math
import sqlite3
import time

from django.db import InterfaceError, OperationalError

_log = logging.getLogger(__name__)
_FAULT = "Moot failed, and has logged the cause."
_FULL = "The disk is full."
_DISK_FULL, _PAST_A_LIMIT, _DEADLOCK = "53100", "54", "40"  # PostgreSQL's codes and classes.
_FULL_FOR_SECONDS = 15
_last_full = -math.inf


def cause_of(error: BaseException | None) -> str | None:
    """A sentence for users and logs, if this is an outage."""
    if isinstance(error, OSError):
        return _FULL if error.errno in {errno.ENOSPC, errno.EDQUOT} else None
    if not isinstance(error, OperationalError | InterfaceError):
        return None
    code = getattr(error.__cause__, "sqlite_errorcode", 0) & 0xFF
    state = getattr(error.__cause__, "sqlstate", None) or ""
    if code in {sqlite3.SQLITE_ERROR, sqlite3.SQLITE_TOOBIG} or state.startswith(_PAST_A_LIMIT):
        return None  # The statement is at fault, and would fail again.
    if code == sqlite3.SQLITE_FULL or state == _DISK_FULL:
        return _FULL
    if code in {sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN}:
        return "The database cannot use its disk, which may be full."
    if code == sqlite3.SQLITE_BUSY or state.startswith(_DEADLOCK):
        return "The database is busy."
    return "The database is unavailable."


def answer(error: BaseException | None, what: str, *, retry: str = "Try again") -> tuple[int, str]:
    """Log a request's failure, and give its status and sentence: 503 in an outage, or else 500."""
    global _last_full
    if cause := cause_of(error):
        if cause == _FULL:
            _last_full = time.monotonic()
        _log.warning("%s %s was refused.", cause, what)
        return 503, f"{cause} {retry} shortly."
    _log.error("%s failed", what, exc_info=error)
    return 500, _FAULT


def disk_was_just_full() -> bool:
    """The only sign that this process has of a quota, or of a full disk on PostgreSQL's host."""
    return time.monotonic() - _last_full < _FULL_FOR_SECONDS
