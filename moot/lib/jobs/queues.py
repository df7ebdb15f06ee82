"""Celery's messages. The database says what is to be done, so one may be lost or repeated."""

import logging
import threading
from collections.abc import Callable
from typing import Any

from celery import shared_task
from django.db import close_old_connections
from kombu.exceptions import OperationalError

from moot.lib import outages

LONG, QUICK = "celery", "quick"  # The queues. A quick job is one that someone is watching.
stopping = threading.Event()  # Set once this process's worker is shutting down.
_log = logging.getLogger(__name__)


def task(name: str) -> Callable[[Callable[..., object]], Any]:
    """Make a Celery task of the function."""

    def register(function: Callable[..., object]) -> Any:
        def run(*arguments: Any) -> None:
            try:
                if not stopping.is_set():
                    function(*arguments)
            except Exception as error:
                if not (cause := outages.cause_of(error)):
                    raise
                _log.warning("%s A %s job will be tried again.", cause, name)
            finally:
                close_old_connections()

        return shared_task(name=name)(run)

    return register


def send(task: Any, *arguments: Any, queue: str, after: float = 0) -> bool:
    """False if it was not sent, in which case a sweep will find the work."""
    try:
        task.apply_async(arguments, queue=queue, countdown=after or None)
        return True
    except OperationalError:
        _log.warning("The broker is unreachable. A %s job will wait for it.", task.name)
    except Exception:  # The caller's own work is committed, and must not seem to have failed.
        _log.exception("A %s job could not be sent", task.name)
    return False
