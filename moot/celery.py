"""The Celery app. The database is the truth; a message only wakes a worker."""

import ssl
from importlib import import_module
from typing import Any

from celery import Celery, shared_task
from django.conf import settings

from moot.lib.jobs import queues

_MEMORY = {"polling_interval": 0.02}  # Or it would look for a message only once a second.
# A sweep finds what is lost, so a sender need not wait for Redis, nor Redis keep what it has sent.
_REDIS = {**settings.REDIS_TIMEOUTS, "max_retries": 0, "ack_emulation": False}
_VERIFIED = {"ssl_cert_reqs": ssl.CERT_REQUIRED}  # Kombu would accept any certificate.
# The modules that declare a `Job`, or a `periodic` function.
_JOBS = [
    "moderation.importing.jobs",
    "moot.lib.jobs.heartbeat",
    "players.mail.sending",
    "research.comparison.jobs",
    "research.evaluations.jobs",
    "research.evaluations.trials.jobs",
    "simulation.jobs",
    "simulation.logs.jobs",
    "training.assignments.services",
]


def make_app() -> Any:
    # Celery's Django fix-up would run the system checks in the server's worker thread.
    app = Celery("moot", fixups=[], set_as_current=False)
    app.conf.update(
        broker_url=settings.REDIS_URL or "memory://localhost/",
        broker_transport_options=_REDIS if settings.REDIS_URL else _MEMORY,
        broker_use_ssl=settings.REDIS_URL.startswith("rediss:") and _VERIFIED,
        # If Kombu reconnects while it declares a queue, it then publishes on the channel that it
        # closed. With no retry, a failure closes the connection and the next message opens another.
        task_publish_retry=False,
        broker_connection_max_retries=None,
        task_ignore_result=True,
        worker_enable_remote_control=False,
        worker_hijack_root_logger=False,
        # With any limit, a worker that reaches it acknowledges nothing for two seconds.
        worker_prefetch_multiplier=0,
        # A paced step is a message with a countdown, and this is how late its timer may be.
        worker_timer_precision=0.02,
    )
    return app


def register_tasks() -> None:
    """For a worker. A sender needs only a task's name."""
    for module in _JOBS:
        import_module(module)
    for task in queues.tasks:
        shared_task(name=task.name)(task.run)


app = make_app()
app.set_default()  # A worker's threads look their tasks up in the default app.
