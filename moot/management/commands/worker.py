import signal
import threading
from typing import Any

from django.conf import settings
from django.core.management.base import CommandError

from moot.management.base import MootCommand


class Command(MootCommand):
    help = "Run a Celery worker on the broker at REDIS_URL."

    def handle(self, *args: Any, **options: Any) -> None:
        if not settings.REDIS_URL:
            raise CommandError("set REDIS_URL. Without it, `serve` runs a worker of its own.")
        from moot import workers

        stopping = threading.Event()
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: stopping.set())
        with workers.running():
            self.stderr.write("The worker is running. Ctrl-C stops it.", str)
            stopping.wait()
