"""Options and hooks for Django's pool of PostgreSQL connections, so that it survives a restart."""

import selectors
from typing import Any

from django.db import OperationalError
from django.db.backends.signals import connection_created
from django.dispatch import receiver

_WAIT_SECONDS, _WAIT_SECONDS_IN_AN_OUTAGE = 10, 2
_Selector = getattr(selectors, "PollSelector", selectors.SelectSelector)  # Windows has no poll.
_pools_in_an_outage: set[Any] = set()


def options(size: int) -> dict[str, Any]:
    return {
        "min_size": 2,
        "max_size": size,
        "timeout": _WAIT_SECONDS,
        # The pauses between tries double, so a long outage would mean a slow recovery. A pool
        # that has given up starts afresh for the next request.
        "reconnect_timeout": 3,
        "reconnect_failed": _shorten_wait,
    }


def _shorten_wait(pool: Any) -> None:
    """The first requests wait long enough to outlast a quick restart. Later ones fail sooner."""
    pool.timeout = _WAIT_SECONDS_IN_AN_OUTAGE
    _pools_in_an_outage.add(pool)


@receiver(connection_created)
def _replace_if_dead(connection: Any, **details: Any) -> None:
    """A restart leaves the pool full of dead connections. With CONN_HEALTH_CHECKS, the pool would
    sleep twice as long after each one, and time out although the database is back."""
    if connection.vendor != "postgresql":
        return
    if _is_dead(connection):
        connection.connection.close()  # So that the pool discards it.
        connection.close()
        connection.cursor().close()  # Takes another, which this receiver checks in turn.
    for pool in list(_pools_in_an_outage):
        _pools_in_an_outage.discard(pool)
        pool.timeout = _WAIT_SECONDS


def _is_dead(connection: Any) -> bool:
    """PostgreSQL sends an idle connection nothing until it hangs up, so most need no query."""
    with _Selector() as selector:
        selector.register(connection.connection.fileno(), selectors.EVENT_READ)
        if not selector.select(0):
            return False
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1")
    except OperationalError:
        return True
    return False
