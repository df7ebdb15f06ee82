"""Celery tasks. The database says what is to be done, so a message may be lost or repeated."""

import logging
from collections.abc import Callable
from functools import wraps
from typing import Any

from celery import shared_task
from celery.worker import state
from django.db import connections, transaction
from kombu.exceptions import OperationalError

from moot.lib import outages

LONG, QUICK = "celery", "quick"  # The queues. A quick task is one that someone is watching.
_log = logging.getLogger(__name__)


def task(name: str) -> Callable[[Callable[..., None]], Any]:
    def register(function: Callable[..., None]) -> Any:
        @wraps(function)
        def run(*arguments: Any) -> None:
            try:
                function(*arguments)
            except Exception as error:
                if not (cause := outages.cause_of(error)):
                    raise
                _log.warning("%s A %s task will be tried again.", cause, name)
            finally:
                connections.close_all()

        return shared_task(name=name)(run)

    return register


def wake(task: Any, *arguments: Any, queue: str = LONG, after: float = 0) -> None:
    """Send the task once the transaction commits."""
    transaction.on_commit(lambda: send(task, *arguments, queue=queue, after=after))


def send(task: Any, *arguments: Any, queue: str, after: float = 0) -> None:
    """If the broker is away, a sweep will find the work."""
    try:
        task.apply_async(arguments, queue=queue, countdown=after or None)
    except OperationalError:
        _log.warning("The broker is unreachable. A %s task will wait for it.", task.name)
    except Exception:  # The caller's own work is committed, and must not seem to have failed.
        _log.exception("A %s task could not be sent", task.name)


def should_stop() -> bool:
    """Whether this process's worker is shutting down."""
    return state.should_stop is not None
