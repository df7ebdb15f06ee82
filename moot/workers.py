"""A Celery worker: in a thread of the server, or as the `worker` command."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from celery.worker import state
from django.db import DatabaseError, connections

from moderation import tasks as moderation
from moot.celery import make_app
from players.background import LONG, QUICK
from research import tasks as research
from simulation import tasks as simulation
from training.assignments import close_what_is_due

_log = logging.getLogger(__name__)
# Each queue has its own threads, so that a live simulation never waits for a model or a batch.
_TASKS_AT_ONCE = {LONG: 4, QUICK: 2}
_SWEEP_SECONDS = 5


@contextmanager
def running() -> Iterator[None]:
    """Work on tasks until the block ends. They then stop early, and are taken up on a restart."""
    stopping = threading.Event()
    threads = [threading.Thread(target=_sweep, args=[stopping], name="sweeper", daemon=True)]
    for queue, count in _TASKS_AT_ONCE.items():
        # The choice of queues belongs to an app, so each worker has its own.
        worker = make_app().WorkController(
            pool_cls="threads", concurrency=count, queues=[queue], use_eventloop=False
        )
        threads.append(threading.Thread(target=worker.start, name=queue, daemon=True))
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
    just_started = True
    while not stopping.is_set():
        try:
            research.enqueue_unattended()
            simulation.enqueue_unattended(at_once=just_started)
            close_what_is_due()
            just_started = False
            moderation.enqueue_unattended()
        except DatabaseError:
            _log.warning("The database is unavailable; unfinished work will wait for it.")
        finally:
            connections.close_all()
        stopping.wait(_SWEEP_SECONDS)
