"""A Celery worker: in a thread of the server, or as the `worker` command."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from celery.worker import state
from django.conf import settings
from django.db import connections

from moderation import tasks as moderation
from moot.celery import make_app
from moot.lib import outages
from moot.lib.jobs import heartbeat
from moot.lib.jobs.queues import LONG, QUICK
from research import tasks as research
from simulation import tasks as simulation
from training.assignments.services import close_what_is_due

_log = logging.getLogger(__name__)
# Each queue has its own threads, so that a live simulation never waits for a model or a batch.
_TASKS_AT_ONCE = {LONG: 4, QUICK: 2}
_SWEEP_SECONDS = 5
_wake_simulations = partial(simulation.enqueue_unattended, at_once=True)
# These find the work that a restart, a dead worker or a lost message has left.
_SWEEPS = (
    research.enqueue_unattended,
    simulation.enqueue_unattended,
    moderation.enqueue_unattended,
    close_what_is_due,
)


@contextmanager
def running() -> Iterator[Callable[[], bool]]:
    """Work on tasks until the block ends. They then stop early, and are taken up on a restart.

    Yields a function that says whether every part of the worker is still alive.
    """
    stopping = threading.Event()
    jobs = {"sweeper": partial(_sweep, stopping), "pulse": partial(_send_pulses, stopping)}
    for queue, count in _TASKS_AT_ONCE.items():
        # The choice of queues belongs to an app, so each worker has its own.
        worker = make_app().WorkController(
            pool_cls="threads", concurrency=count, queues=[queue], use_eventloop=False
        )
        jobs[queue] = worker.start
    threads = [threading.Thread(target=job, name=name, daemon=True) for name, job in jobs.items()]
    for thread in threads:
        thread.start()
    try:
        yield lambda: all(thread.is_alive() for thread in threads)
    finally:
        stopping.set()
        state.should_stop = 0  # The exit code, which is how Celery's own signal handler says it.
        if not settings.REDIS_URL:
            # Celery looks at that twice before it stops, each time after a message or two seconds.
            for queue in [*_TASKS_AT_ONCE] * 2:
                heartbeat.send(queue)
        for thread in threads:
            thread.join(10)
        if settings.REDIS_URL:  # For the other workers, who would not look for ten seconds.
            _try(_wake_simulations)


def _sweep(stopping: threading.Event) -> None:
    _try(_wake_simulations)
    while not stopping.is_set():
        all(_try(sweep) for sweep in _SWEEPS)
        stopping.wait(_SWEEP_SECONDS)


def _try(sweep: Callable[[], None]) -> bool:
    """False in an outage, which the next sweep would only meet again."""
    try:
        sweep()
    except Exception as error:
        if cause := outages.cause_of(error):
            _log.warning("%s Unfinished work will wait.", cause)
            return False
        _log.exception("A sweep failed")
    finally:
        connections.close_all()
    return True


def _send_pulses(stopping: threading.Event) -> None:
    while not stopping.is_set():
        heartbeat.send()
        stopping.wait(heartbeat.SECONDS)
