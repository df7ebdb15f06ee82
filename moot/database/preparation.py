"""Checks the services, and brings a new or older database up to date, before a command runs."""

import logging
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from django.conf import settings
from django.core.management import CommandError, call_command
from django.db import connection
from filelock import FileLock

from moderation.curation import starter_parts
from moot import logs
from moot.database import presence, replacement, schema
from moot.lib.writes import staging

_status = logging.getLogger(logs.STATUS)
_ADVISORY_LOCK = int.from_bytes(b"migrate")


def prepare() -> None:
    with migration_lock():
        _bring_up_to_date()


def _bring_up_to_date() -> None:
    applied = schema.applied()
    if unknown := schema.first_unknown(applied):
        raise CommandError(
            f"this database has the migration {unknown}, so it belongs to a later Moot or to "
            "another program. Upgrade Moot, or use another database."
        )
    if applied != schema.known():
        _status.info("Setting up the database...")
        call_command("migrate", verbosity=0, interactive=False)
    staging.reserve_again()  # The `migrate` command may have run instead.
    for name in starter_parts.pending():
        from moderation.curation import starter  # Slow to import.

        _status.info("Loading %s...", name)
        try:
            starter.load(name)
        except starter.StarterError as error:
            raise CommandError(error) from error


def check_mode(command: str) -> None:
    """`serve` and `worker` need both PostgreSQL and Redis, or else neither."""
    if not settings.REDIS_URL:
        if connection.vendor != "sqlite":
            raise CommandError(
                "DATABASE_URL names PostgreSQL, but REDIS_URL is not set. Set both to deploy "
                "Moot, or neither to run it as one process on SQLite."
            )
        if command == "worker":
            raise CommandError(
                "set DATABASE_URL and REDIS_URL. Without them, `serve` runs a worker of its own."
            )
        return
    import redis

    from moot.lib.jobs import heartbeat

    try:
        with redis.Redis.from_url(settings.REDIS_URL, **settings.REDIS_TIMEOUTS) as broker:
            broker.ping()
    except (redis.RedisError, TypeError, ValueError) as error:
        raise CommandError(
            f"cannot use Redis: {_cause(error)}. Check REDIS_URL, and that Redis is running."
        ) from None
    if heartbeat.has_another_secret_key():
        logging.getLogger(__name__).warning(
            "A running worker has another secret key, and servers that differ sign people out. "
            "Give every process the same MOOT_DATA_DIR, or the same MOOT_SECRET_KEY."
        )


@contextmanager
def migration_lock() -> Iterator[None]:
    """Keeps other processes from migrating this database meanwhile."""
    if connection.vendor == "sqlite":
        with FileLock(presence.lock_folder() / "prepare.lock"):
            yield
        return
    with _connect() as own:
        own.execute("SELECT pg_advisory_lock(%s)", [_ADVISORY_LOCK])
        yield


@contextmanager
def exclusive_use() -> Iterator[None]:
    """For a restore. Refuses while another command runs, since the ids in that one's memory could
    come to mean other records. One that starts meanwhile waits in `prepare`."""
    with migration_lock(), ExitStack() as held:
        others = presence.count()
        if connection.vendor == "postgresql":
            own = held.enter_context(_connect())
            taken = own.execute("SELECT pg_try_advisory_lock(%s)", [replacement.ADVISORY_LOCK])
            others = max(others, int(not taken.fetchone()[0]))
        if others:
            raise CommandError(
                f"this database is in use by servers, workers or other commands ({others}). Stop "
                "them first. If they use another database of the same name, set another "
                "MOOT_DATA_DIR."
            )
        _bring_up_to_date()
        yield


def _connect() -> Any:
    """Not from the pool, which would hide the cause of a failure behind its own timeout."""
    import psycopg

    try:
        own = psycopg.connect(**connection.get_connection_params(), autocommit=True)
    except psycopg.Error as error:
        raise CommandError(
            f"cannot use PostgreSQL: {_cause(error)}. Check DATABASE_URL, and that it is running."
        ) from None
    if (encoding := own.info.parameter_status("server_encoding")) != "UTF8":
        own.close()
        raise CommandError(f"the database's encoding is {encoding}. Create it with UTF8.")
    return own


def _cause(error: Exception) -> str:
    return " ".join(str(error).partition("\n")[0].split()).rstrip(".")
