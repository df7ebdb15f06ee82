import logging
import signal
import threading
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser

from moot import logs
from moot.management.base import MootCommand


class Command(MootCommand):
    help = "Run a Celery worker on the broker at REDIS_URL."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--touch", type=Path, metavar="FILE", help="touch this every second, for a health check"
        )

    def handle(self, *args: Any, touch: Path | None, **options: Any) -> None:
        from moot.server import workers

        stopping = threading.Event()
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: stopping.set())
        _touch(touch)
        with workers.running() as is_alive:
            logging.getLogger(logs.STATUS).info("The worker is running. Ctrl-C stops it.")
            while not stopping.wait(1):
                if not is_alive():
                    raise CommandError("part of the worker has failed, and logged the cause.")
                _touch(touch)


def _touch(file: Path | None) -> None:
    try:
        if file:
            file.touch()
    except OSError as error:
        raise CommandError(f"--touch: cannot write {file} ({error.strerror}).") from None
