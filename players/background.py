"""Celery tasks. The database says what is to be done, so a message may be lost or repeated."""

import logging
from collections.abc import Callable
from functools import wraps
from typing import Any

from celery import shared_task
from celery.worker import state
from django.db import connections, transaction
from kombu.exceptions import OperationalError

LONG, QUICK = "celery", "quick"  # The queues. A quick task is one that someone is watching.
_log = logging.getLogger(__name__)


def task(name: str) -> Callable[[Callable[..., None]], Any]:
    def register(function: Callable[..., None]) -> Any:
        @wraps(function)
        def run(*arguments: Any) -> None:
            try:
                function(*arguments)
            finally:
                connections.close_all()

        return shared_task(name=name)(run)

    return register


def wake(task: Any, *arguments: Any, queue: str = LONG, after: float = 0) -> None:
    """Send the task once the transaction commits. If that fails, a sweep finds the work."""

    def send() -> None:
        try:
            task.apply_async(arguments, queue=queue, countdown=after or None)
        except OperationalError:
            _log.warning("The broker is unreachable. A %s task will wait for it.", task.name)

    transaction.on_commit(send)


def should_stop() -> bool:
    """Whether this process's worker is shutting down."""
    return state.should_stop is not None
