"""The time, size and peak memory of `backup` and `restore`, as real commands."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.support.services import PostgreSQL
from tests.support.usage import Usage, peak_bytes

_FILL = """
from benchmarks.support.spreadsheets import import_ratings
import_ratings("rated", cases={cases}, raters=list("abcde"))
"""


def _run(place: dict[str, str], *arguments: str) -> str:
    """This process stays small, since a child's peak starts at the size of its parent."""
    inherited = {k: v for k, v in os.environ.items() if k not in {"DATABASE_URL", "REDIS_URL"}}
    started = time.perf_counter()
    with subprocess.Popen(
        [sys.executable, "-m", "moot", *arguments], env=inherited | place, stdout=subprocess.DEVNULL
    ) as command:
        _, status, used = os.wait4(command.pid, 0)
    if status:
        sys.exit(f"{arguments[0]} failed.")
    usage = Usage(time.perf_counter() - started, used.ru_utime + used.ru_stime, peak_bytes(used))
    return f"{usage}; peak {usage.peak_bytes / 1e6:.0f} MB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--decisions", type=int, default=100_000)
    wanted = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="moot-benchmark-") as folder:
        sqlite, file = {"MOOT_DATA_DIR": folder}, Path(folder) / "backup.zip"
        _run(sqlite, "shell", "-c", _FILL.format(cases=wanted.decisions // 5))
        print(f"A command that does next to nothing: {_run(sqlite, 'prune', '--dry-run')}")
        print(f"Backup of SQLite: {_run(sqlite, 'backup', str(file))}")
        sizes = [each.stat().st_size / 1e6 for each in (file, file.with_name("moot.db"))]
        print("{:,} decisions: a file of {:.1f} MB from {:.0f} MB".format(wanted.decisions, *sizes))
        print(f"Restore to SQLite: {_run(sqlite, 'restore', str(file), '--overwrite')}")
        with PostgreSQL() as service:
            postgresql = sqlite | {"DATABASE_URL": service.url}
            _run(postgresql, "prune", "--dry-run")  # Sets the database up.
            print(f"Restore to PostgreSQL: {_run(postgresql, 'restore', str(file))}")
            print(f"Backup of PostgreSQL: {_run(postgresql, 'backup', str(file))}")


if __name__ == "__main__":
    main()
