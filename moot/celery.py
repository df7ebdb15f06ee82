"""The Celery app. The database is the truth; a message only wakes a worker."""

from celery import Celery
from django.conf import settings

# Celery's Django fix-up would run the system checks in the server's worker thread.
app = Celery("moot", fixups=[], include=["research.tasks"])
app.set_default()
app.conf.update(
    broker_url=settings.REDIS_URL or "memory://localhost/",
    # The memory transport otherwise looks for a task only once a second.
    broker_transport_options={} if settings.REDIS_URL else {"polling_interval": 0.05},
    broker_connection_max_retries=None,
    task_ignore_result=True,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    worker_prefetch_multiplier=1,
)
