"""Real `moot` processes."""

import os
import re
import signal
import socket
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path
from urllib.parse import urlsplit

from django.conf import settings
from django.db import connection

ROOT = Path(__file__).resolve().parents[2]
MOOT = [sys.executable, "-m", "moot"]


def own_environment(data_dir, **extra):
    """For a Moot with nothing set but its data folder."""
    inherited = {k: v for k, v in os.environ.items() if k not in {"DATABASE_URL", "REDIS_URL"}}
    return {**inherited, "MOOT_DATA_DIR": str(data_dir), **extra}


def shared_environment(**extra):
    """For a process on the tests' own database and secret key."""
    name = connection.settings_dict["NAME"]
    if connection.vendor == "sqlite":
        url = f"sqlite:///{name}"
    else:
        url = urlsplit(os.environ["DATABASE_URL"])._replace(path=f"/{name}").geturl()
    shared = {"DATABASE_URL": url, "REDIS_URL": settings.REDIS_URL, **extra}
    return own_environment(settings.MOOT_DATA_DIR, **shared)


def run(*arguments, env, command=MOOT, cwd=ROOT, seconds=300):
    return subprocess.run(
        [*command, *arguments], env=env, cwd=cwd, capture_output=True, text=True, timeout=seconds
    )


@contextmanager
def serving(env, *arguments, command=MOOT, cwd=ROOT, stderr=None):
    """Yields the process, with its address as `url`."""
    process = subprocess.Popen(
        [*command, "serve", *([] if "--port" in arguments else ["--port", "0"]), *arguments],
        env=env,
        cwd=cwd,
        stdout=subprocess.PIPE,
        stderr=stderr,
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
            process.wait(60)
        finally:
            process.kill()
            process.stdout.close()


@contextmanager
def working(env, stderr=None):
    with subprocess.Popen([*MOOT, "worker"], env=env, cwd=ROOT, stderr=stderr) as worker:
        try:
            yield worker
        finally:
            worker.terminate()


@contextmanager
def whole(env, *arguments, stderr=None):
    """A server in either mode. Its `worker` is the process that runs the tasks."""
    with ExitStack() as stack:
        worker = env.get("REDIS_URL") and stack.enter_context(working(env, stderr))
        server = stack.enter_context(serving(env, *arguments, stderr=stderr))
        server.worker = worker or server
        yield server


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def holds_up_another():
    """Whether another PostgreSQL connection waits for a lock that this one holds."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1 FROM pg_locks WHERE pg_backend_pid() = ANY(pg_blocking_pids(pid))")
        return cursor.fetchone()


def eventually(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "It did not happen in time."
        time.sleep(0.05)
