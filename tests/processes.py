"""Real `moot` processes."""

import os
import re
import signal
import socket
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

from django.conf import settings
from django.db import connection

ROOT = Path(__file__).resolve().parent.parent
MOOT = [sys.executable, "-m", "moot"]


def own_environment(data_dir, **extra):
    """For a Moot with nothing set but its data folder."""
    inherited = {k: v for k, v in os.environ.items() if k not in {"DATABASE_URL", "REDIS_URL"}}
    return {**inherited, "MOOT_DATA_DIR": str(data_dir), **extra}


def shared_environment():
    """For a process on the tests' own database and secret key."""
    name = connection.settings_dict["NAME"]
    if connection.vendor == "sqlite":
        url = f"sqlite:///{name}"
    else:
        url = urlsplit(os.environ["DATABASE_URL"])._replace(path=f"/{name}").geturl()
    return own_environment(settings.MOOT_DATA_DIR, DATABASE_URL=url)


def run(*arguments, env, command=MOOT, cwd=ROOT):
    return subprocess.run(
        [*command, *arguments], env=env, cwd=cwd, capture_output=True, text=True, timeout=300
    )


@contextmanager
def serving(env, *arguments, command=MOOT, cwd=ROOT):
    """Yields the process, with its address as `url`."""
    process = subprocess.Popen(
        [*command, "serve", "--port", "0", *arguments],
        env=env,
        cwd=cwd,
        stdout=subprocess.PIPE,
        text=True,
        # A shell starts its background jobs, and so their children, deaf to Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    watchdog = threading.Timer(400, process.kill)
    watchdog.start()
    try:
        first_line = process.stdout.readline()
        watchdog.cancel()
        process.url = re.fullmatch(r"Moot is at (\S+)/\n", first_line)[1]
        yield process
    finally:
        watchdog.cancel()
        process.send_signal(signal.SIGINT)
        try:
            process.wait(15)
        finally:
            process.kill()
            process.stdout.close()


@contextmanager
def working(env):
    with subprocess.Popen([*MOOT, "worker"], env=env, cwd=ROOT) as worker:
        try:
            yield worker
        finally:
            worker.terminate()


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def redis(port=None):
    """Yields the URL of a Redis of its own, which keeps nothing on disk."""
    port = port or free_port()
    command = ["redis-server", "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            next(line for line in server.stdout if "Ready to accept" in line)
            yield f"redis://127.0.0.1:{port}"
        finally:
            server.terminate()


def eventually(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "It did not happen in time."
        time.sleep(0.05)
