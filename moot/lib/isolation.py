"""Runs a reader of untrusted files in a child process, with caps on its memory and time.

A native reader aborts its process when it runs out of memory, and a small file can describe more
data than any machine holds. Here that ends only the child, and the file is refused.
"""

import logging
import os
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from tempfile import TemporaryFile
from typing import Any, TypeVar

from django.conf import settings
from django.core.exceptions import ValidationError

from moot.lib.spool import Spool

_T = TypeVar("_T")
_log = logging.getLogger(__name__)
_slots = threading.BoundedSemaphore(4)
_MEMORY_PER_BYTE, _SECONDS_PER_MB = 20, 3
_RAISED, _OUT_OF_MEMORY = 10, 11  # The child's exit codes.


def run_isolated(reader: Callable[..., Iterable[_T]], *args: Any, size: int) -> Spool[_T]:
    """What `reader(*args)` yields. The caps grow with `size`, the bytes that it has to read.

    The reader's module must import no model. Of the settings, it has only the `MOOT_MAX_` ones.
    """
    import psutil  # Here, so that the child does not load it.

    limits = {name: getattr(settings, name) for name in dir(settings) if "MOOT_MAX_" in name}
    results = Spool[Any]()
    with _slots, TemporaryFile() as request, TemporaryFile() as errors:
        allowed = settings.MOOT_MAX_READER_BYTES + _MEMORY_PER_BYTE * size
        memory = min(allowed, psutil.virtual_memory().available * 3 // 4)
        seconds = settings.MOOT_MAX_READER_SECONDS + _SECONDS_PER_MB * size // 10**6
        pickle.dump((limits, memory, seconds), request)
        pickle.dump((reader, args), request)
        request.seek(0)
        child = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=request,
            stdout=results.file,
            stderr=errors,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
            start_new_session=True,  # Or Ctrl+C on the server would make the file look damaged.
        )
        code = _watch(child, memory, seconds)
        errors.seek(0)
        stderr = errors.read(10_000).decode(errors="replace")
    if code == 0:
        return results
    if code == _RAISED:
        raise next(iter(results))
    if code == _OUT_OF_MEMORY or "memory allocation of" in stderr:  # Rust's message.
        limit = "MOOT_MAX_READER_BYTES" if memory == allowed else "most of what is free"
        raise ValidationError(
            f"Reading the file takes more than {memory // 10**6:,} MB of memory ({limit}). "
            "Make it smaller, or save a table as CSV."
        )
    _log.warning("A file's reader ended with code %s. %s", code, stderr)
    raise ValidationError("The file is damaged, or too large for this machine to read.")


def _watch(child: subprocess.Popen[bytes], memory: int, seconds: int) -> int:
    """The child's exit code. Its memory is polled, since macOS and Windows have no `setrlimit`
    that caps it."""
    import psutil

    deadline = time.monotonic() + seconds
    try:
        while (code := child.poll()) is None:
            with suppress(psutil.NoSuchProcess):
                process = psutil.Process(child.pid)
                # On Windows, a virtual environment's python.exe only launches the real one.
                family = [process, *(process.children() if sys.platform == "win32" else [])]
                if sum(each.memory_info().rss for each in family) > memory:
                    return _OUT_OF_MEMORY
            if time.monotonic() > deadline:
                raise ValidationError(
                    f"Reading the file takes more than {seconds:,} seconds "
                    "(MOOT_MAX_READER_SECONDS). Make it smaller, or save a table as CSV."
                )
            time.sleep(0.01)
        return code
    finally:
        child.kill()
        child.wait()


def _cap_self(memory: int, seconds: int) -> None:
    """Looser caps than the parent's, which hold even if the parent is killed."""
    if sys.platform == "linux":
        import resource

        caps = {"RLIMIT_DATA": 2 * memory, "RLIMIT_CPU": 2 * seconds, "RLIMIT_CORE": 0}
        for name, cap in caps.items():
            with suppress(ValueError):  # The inherited cap is lower.
                resource.setrlimit(getattr(resource, name), (cap, cap))


def _main() -> int:
    limits, memory, seconds = pickle.load(sys.stdin.buffer)
    settings.configure(**limits)
    _cap_self(memory, seconds)
    with open(sys.stdout.fileno(), "wb", closefd=False) as results:
        try:
            reader, args = pickle.load(sys.stdin.buffer)
            for value in reader(*args):
                pickle.dump(value, results, pickle.HIGHEST_PROTOCOL)
        except MemoryError:
            return _OUT_OF_MEMORY
        except (ValidationError, OSError) as error:
            results.seek(0)
            results.truncate()
            pickle.dump(error, results)
            return _RAISED
    return 0


if __name__ == "__main__":
    sys.exit(_main())
