"""A Celery worker: in a thread of the server, or as the `worker` command."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from celery.exceptions import WorkerShutdown
from celery.signals import task_received
from django.conf import settings

from moot.celery import make_app, register_tasks
from moot.lib.jobs import heartbeat
from moot.lib.jobs.job import sweep
from moot.lib.jobs.queues import CALLS, EVALUATIONS, LONG, QUICK, stopping

# Each queue has its own threads, so that a live simulation never waits for a model or a batch,
# nor an import for a model.
_JOBS_AT_ONCE = {LONG: 4, QUICK: 2, EVALUATIONS: 4, CALLS: 4}
_SWEEP_SECONDS, _STOP_SECONDS = 5, 10


@contextmanager
def running() -> Iterator[Callable[[], bool]]:
    """Run jobs until the block ends. They then stop early, and are taken up on a restart.

    Yields a function that says whether every part of the worker is still alive.
    """
    register_tasks()
    task_received.connect(_on_message)
    # The choice of queues belongs to an app, so each worker has its own. Celery's event loop
    # belongs to the process, so two workers cannot both use it.
    workers = {
        queue: make_app().WorkController(
            pool_cls="threads", concurrency=count, queues=[queue], use_eventloop=False
        )
        for queue, count in _JOBS_AT_ONCE.items()
    }
    parts = {queue: worker.start for queue, worker in workers.items()}
    parts |= {"sweeper": _keep_sweeping, "heartbeat": _keep_beating}
    threads = {name: threading.Thread(target=parts[name], name=name, daemon=True) for name in parts}
    for thread in threads.values():
        thread.start()
    try:
        yield lambda: all(thread.is_alive() for thread in threads.values())
    finally:
        stopping.set()
        for queue, worker in workers.items():
            _stop(worker, threads.pop(queue), queue)
        for thread in threads.values():
            thread.join(_STOP_SECONDS)
        if settings.REDIS_URL:  # The other workers would not look for some of it for ten seconds.
            sweep(at_once=True)


def _on_message(request: Any, **details: Any) -> None:
    """Celery calls this on the thread that reads from the broker."""
    # Kombu puts unacknowledged messages back as a connection closes. If Redis has gone, that fails
    # and it dumps them to a file. A sweep finds their work anyway.
    request.acknowledge()
    if stopping.is_set():
        raise WorkerShutdown(0)


def _stop(worker: Any, thread: threading.Thread, queue: str) -> None:
    """`worker.stop` would close the connection while its thread reads from it, so a connected
    worker is sent messages until one reaches `_on_message`. Other workers may get some of them."""
    deadline = time.monotonic() + _STOP_SECONDS
    while thread.is_alive() and time.monotonic() < deadline:
        if not heartbeat.send(queue):
            worker.stop()
            return
        thread.join(0.1)


def _keep_sweeping() -> None:
    sweep(at_once=True)
    while not stopping.wait(_SWEEP_SECONDS):
        sweep()


def _keep_beating() -> None:
    while not stopping.is_set():
        heartbeat.send()
        stopping.wait(heartbeat.SECONDS)
