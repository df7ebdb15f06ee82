"""Celery's messages. The database says what is to be done, so one may be lost or repeated."""

import logging
import threading
from collections.abc import Callable
from typing import Any

from django.db import close_old_connections

from moot.lib import outages

# The queues. A quick job is one that someone is watching. An evaluation can last for hours, and a
# job of a few calls to a model for minutes.
LONG, QUICK, EVALUATIONS, CALLS = "celery", "quick", "evaluations", "calls"
stopping = threading.Event()  # Set once this process's worker is shutting down.
tasks: list["Task"] = []
_log = logging.getLogger(__name__)
_app: Callable[[], Any]


def provide(app: Callable[[], Any]) -> None:
    """`app` gives the Celery app. Celery is slow to import, and most commands send nothing."""
    global _app
    _app = app


class Task:
    """What a worker calls when it gets a message with this name."""

    def __init__(self, name: str, function: Callable[..., object]) -> None:
        self.name, self._function = name, function
        tasks.append(self)

    def run(self, *arguments: Any) -> None:
        try:
            if not stopping.is_set():
                self._function(*arguments)
        except Exception as error:
            if not (cause := outages.cause_of(error)):
                raise
            _log.warning("%s A %s job will be tried again.", cause, self.name)
        finally:
            close_old_connections()


def send(task: Task, *arguments: Any, queue: str, after: float = 0) -> bool:
    """False if it was not sent, in which case a sweep will find the work."""
    from kombu.exceptions import OperationalError

    try:
        _app().send_task(
            task.name, arguments, queue=queue, countdown=after or None, ignore_result=True
        )
        return True
    except OperationalError:
        _log.warning("The broker is unreachable. A %s job will wait for it.", task.name)
    except Exception:  # The caller's own work is committed, and must not seem to have failed.
        _log.exception("A %s job could not be sent", task.name)
    return False
