"""Whether the database, the broker and a worker all answer, and the disk has room."""

import shutil
from collections.abc import Callable

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.db import connection
from django.http import HttpRequest, JsonResponse
from django.views.decorators.cache import never_cache

from moot.celery import app
from moot.lib import outages
from moot.lib.jobs import heartbeat
from moot.lib.writes.checkpoints import database_file

_LEAST_FREE_BYTES = 10_000_000


def _database() -> bool:
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1 FROM django_migrations LIMIT 1")
        return bool(cursor.fetchone())


def _disk() -> bool:
    folders = [settings.MOOT_DATA_DIR]
    if connection.vendor == "sqlite":
        folders.append(database_file().parent)
    free = min(shutil.disk_usage(folder).free for folder in folders)
    return free >= _LEAST_FREE_BYTES and not outages.disk_was_just_full()


def _broker() -> bool:
    with app.connection_for_write() as broker:
        return bool(broker.ensure_connection(max_retries=0).connected)


def _passes(check: Callable[[], bool]) -> bool:
    try:
        return check()
    except Exception:  # Anyone may ask, so the answer gives no cause.
        return False


@login_not_required
@never_cache
def ready(request: HttpRequest) -> JsonResponse:
    checks = {"database": _database, "disk": _disk, "broker": _broker, "worker": heartbeat.is_alive}
    parts = {name: _passes(check) for name, check in checks.items()}
    is_ready = all(parts.values())
    return JsonResponse({"ready": is_ready, **parts}, status=200 if is_ready else 503)
