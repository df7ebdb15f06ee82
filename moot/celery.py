"""The Celery app. The database is the truth; a message only wakes a worker."""

from typing import Any

from celery import Celery
from django.conf import settings


def make_app() -> Any:
    # Celery's Django fix-up would run the system checks in the server's worker thread.
    app = Celery(
        "moot",
        fixups=[],
        include=["moderation.tasks", "research.tasks", "simulation.tasks"],
        set_as_current=False,
    )
    app.conf.update(
        broker_url=settings.REDIS_URL or "memory://localhost/",
        # The memory transport otherwise looks for a task only once a second.
        broker_transport_options={} if settings.REDIS_URL else {"polling_interval": 0.02},
        broker_connection_max_retries=None,
        task_ignore_result=True,
        worker_enable_remote_control=False,
        worker_hijack_root_logger=False,
        # With any limit, a worker that reaches it acknowledges nothing for two seconds.
        worker_prefetch_multiplier=0,
        # A paced step is a task with a countdown, and this is how late its timer may be.
        worker_timer_precision=0.02,
    )
    return app


app = make_app()
app.set_default()
