"""Which commands are running on this database, so that a restore does not replace it under them.

Each locks a numbered file, and the lock ends with its process. On PostgreSQL each also names its
connections, so that a command with another data folder is counted too.
"""

import itertools
import os
import socket
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from django.conf import settings
from django.core.management import CommandError
from django.db import connection
from filelock import BaseFileLock, FileLock, Timeout

from moot.lib.writes.checkpoints import database_file

_NAME = "fallback_application_name"


@contextmanager
def registered() -> Iterator[None]:
    with ExitStack() as held:
        if connection.vendor == "postgresql":
            options = connection.settings_dict["OPTIONS"]
            options[_NAME] = f"moot {os.getpid()}@{socket.gethostname()}"
            held.callback(options.pop, _NAME, None)
        with suppress(OSError):  # With MOOT_SECRET_KEY and PostgreSQL, the folder may be read-only.
            for number in itertools.count():
                with suppress(Timeout):
                    held.enter_context(_lock(_folder() / f"{number}.lock"))
                    break
        yield


@contextmanager
def only_server() -> Iterator[None]:
    """An embedded server keeps its jobs and live updates in memory, which another cannot read."""
    with ExitStack() as held:
        try:
            held.enter_context(_lock(Path(f"{database_file()}.server.lock")))
        except Timeout:
            raise CommandError(
                f"another server is already running on {database_file()}. Use that one or "
                "stop it, or set another MOOT_DATA_DIR."
            ) from None
        yield


def lock_folder() -> Path:
    """Processes on one SQLite file need not share a data folder, so their locks are beside it."""
    return database_file().parent if connection.vendor == "sqlite" else settings.MOOT_DATA_DIR


def count() -> int:
    return max(sum(map(_is_held, _folder().glob("*.lock"))), _connected())


def _connected() -> int:
    if connection.vendor != "postgresql":
        return 0
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT count(DISTINCT application_name) FROM pg_stat_activity"
            " WHERE datname = current_database() AND application_name ~ '^moot [0-9]+@'"
        )
        return int(cursor.fetchone()[0])


def _is_held(file: Path) -> bool:
    with suppress(Timeout), _lock(file):
        return False
    return True


def _lock(file: Path) -> BaseFileLock:
    """Anyone may open it, since a backup run as root leaves a file that a server takes next."""
    return FileLock(file, blocking=False, mode=0o666)


def _folder() -> Path:
    """Databases may share a data folder. Hosts and paths have many spellings, so go by the name."""
    is_sqlite = connection.vendor == "sqlite"
    name = database_file().name if is_sqlite else connection.settings_dict["NAME"]
    return lock_folder() / "running" / f"{zlib.crc32(name.encode()):08x}"
