"""Throwaway Moots to measure. They use SQLite, whatever the environment says."""

import atexit
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

import django


def set_up() -> None:
    """Point this process, and those it starts, at a new data folder with the starter library."""
    folder = tempfile.mkdtemp(prefix="moot-benchmark-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    for name in ("DATABASE_URL", "REDIS_URL", "MOOT_URL"):
        os.environ.pop(name, None)
    os.environ.update(MOOT_DATA_DIR=folder, DJANGO_SETTINGS_MODULE="moot.settings")
    django.setup()

    from moot.preparation import prepare

    prepare()


@contextmanager
def serving(**environment: str) -> Iterator[str]:
    with server(**environment) as (_, url):
        yield url


def server(**environment: str) -> AbstractContextManager[tuple[subprocess.Popen[str], str]]:
    return running([sys.executable, "-m", "moot", "serve", "--port", "0"], **environment)


@contextmanager
def running(command: list[str], **environment: str) -> Iterator[tuple[subprocess.Popen[str], str]]:
    """Run a server, and yield it with the address that it prints."""
    with subprocess.Popen(
        command, env=os.environ | environment, stdout=subprocess.PIPE, text=True
    ) as process:
        try:
            assert process.stdout
            yield process, re.findall(r"(http\S+)/", process.stdout.readline())[0]
        finally:
            process.terminate()
