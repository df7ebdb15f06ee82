"""Throwaway Moots to measure. They have services of their own, whatever the environment says."""

import atexit
import gc
import os
import re
import shutil
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from typing import IO

import django

from tests.support.services import PostgreSQL, Redis


def set_up(*, deployed: bool = False) -> None:
    """Point this process, and those it starts, at a new data folder with the starter library."""
    os.environ.update(new_environment(deployed=deployed))
    django.setup()
    gc.set_threshold(20_000)  # As every command does.

    from moot.database.preparation import prepare

    prepare()


def new_environment(*, deployed: bool) -> dict[str, str]:
    """The variables of a Moot whose folder and services last until this process ends."""
    folder = tempfile.mkdtemp(prefix="moot-benchmark-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    services = ExitStack()
    atexit.register(services.close)
    return {
        "DJANGO_SETTINGS_MODULE": "moot.settings",
        "MOOT_DATA_DIR": folder,
        "MOOT_URL": "",
        "DATABASE_URL": services.enter_context(PostgreSQL()).url if deployed else "",
        "REDIS_URL": services.enter_context(Redis()).url if deployed else "",
    }


@contextmanager
def serving(**environment: str) -> Iterator[str]:
    with server(**environment) as (_, url):
        yield url


def server(
    log: IO[str] | None = None, /, **environment: str
) -> AbstractContextManager[tuple[subprocess.Popen[str], str]]:
    return running([sys.executable, "-m", "moot", "serve", "--port", "0"], log, **environment)


@contextmanager
def working() -> Iterator[subprocess.Popen[str]]:
    command = [sys.executable, "-m", "moot", "worker"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            assert process.stderr
            assert "is running" in process.stderr.readline()
            threading.Thread(target=sys.stderr.writelines, args=[process.stderr]).start()
            yield process
        finally:
            process.terminate()
            process.wait()


@contextmanager
def running(
    command: list[str], log: IO[str] | None = None, /, **environment: str
) -> Iterator[tuple[subprocess.Popen[str], str]]:
    """Run a server, and yield it with the address that it prints."""
    quietly = os.environ | {"MOOT_LOG_LEVEL": "warning", **environment}
    with subprocess.Popen(
        command, env=quietly, stdout=subprocess.PIPE, stderr=log, text=True
    ) as process:
        try:
            assert process.stdout
            yield process, re.findall(r"(http\S+)/", process.stdout.readline())[0]
        finally:
            process.terminate()


@contextmanager
def asking(command: list[str], /, **environment: str) -> Iterator[Callable[[str], list[float]]]:
    """Run a program that answers each line that it is sent with a line of numbers."""
    pipe = subprocess.PIPE
    with subprocess.Popen(
        command, env=os.environ | environment, stdin=pipe, stdout=pipe, text=True
    ) as process:

        def ask(line: str) -> list[float]:
            assert process.stdout
            print(line, file=process.stdin, flush=True)
            return [float(number) for number in process.stdout.readline().split()]

        yield ask
