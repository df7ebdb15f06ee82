"""A Celery worker: in a thread of the server, or as the `worker` command."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from celery.worker import state
from django.db import DatabaseError, connections

from moot.celery import app
from research.tasks import enqueue_unattended

_log = logging.getLogger(__name__)
_TASKS_AT_ONCE = 4
_SWEEP_SECONDS = 5


@contextmanager
def running() -> Iterator[None]:
    """Work on tasks until the block ends. They then stop early, and are taken up on a restart."""
    worker = app.WorkController(pool_cls="threads", concurrency=_TASKS_AT_ONCE, use_eventloop=False)
    stopping = threading.Event()
    threads = [
        threading.Thread(target=worker.start, name="worker", daemon=True),
        threading.Thread(target=_sweep, args=[stopping], name="sweeper", daemon=True),
    ]
    for thread in threads:
        thread.start()
    try:
        yield
    finally:
        stopping.set()
        state.should_stop = 0  # The exit code, which is how Celery's own signal handler says it.
        for thread in threads:
            thread.join(10)


def _sweep(stopping: threading.Event) -> None:
    """Find the work that a restart, a dead worker or a lost message has left."""
    while not stopping.is_set():
        try:
            enqueue_unattended()
        except DatabaseError:
            _log.warning("The database is unavailable; unfinished work will wait for it.")
        finally:
            connections.close_all()
        stopping.wait(_SWEEP_SECONDS)
