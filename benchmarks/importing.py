"""Imports 100,000 rows, each with a key and three ratings, and then a tenth as many.

This process loads no Django, since a child's peak memory starts from that of its parent.
"""

import csv
import os
import random
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

from tests.support.usage import Usage, peak_bytes

_MOOT = [sys.executable, "-m", "moot"]
_FLAGS = "--text text --id id --answer key --rater ana --rater ben --model bot"
_LABELS = ["allow", "warn", "remove"]


def main() -> None:
    rows = int(sys.argv[1]) if len(sys.argv) > 1 else 100_000
    for name in ("DATABASE_URL", "REDIS_URL", "MOOT_URL"):
        os.environ.pop(name, None)
    for size in (rows, rows // 10):
        with tempfile.TemporaryDirectory(prefix="moot-benchmark-") as folder:
            os.environ["MOOT_DATA_DIR"] = folder
            _measure(Path(folder), size)


def _measure(folder: Path, size: int) -> None:
    subprocess.run([*_MOOT, "adduser", "ana", "--role", "admin"], check=True, capture_output=True)
    path = folder / "rows.csv"
    with closing(sqlite3.connect(folder / "moot.db", timeout=3600)) as database:
        posts = database.execute("SELECT content FROM precedents_precedent ORDER BY id")
        _write(path, size, [word for (post,) in posts for word in post.split()])
        for what in ("first", "again"):
            usage, waited = _import(path, database)
            (decisions,) = database.execute("SELECT count(*) FROM moderation_decision").fetchone()
            print(
                f"{size:,} rows ({path.stat().st_size / 1e6:.0f} MB), {what}: {usage}; another "
                f"writer waited {waited:.1f} s; peak {usage.peak_bytes / 1e6:.0f} MB; "
                f"{decisions:,} decisions stored"
            )


def _write(path: Path, size: int, words: list[str]) -> None:
    rng = random.Random(0)
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(["id", "text", "topic", "key", "ana", "ben", "bot"])
        for number in range(size):
            key = rng.choice(_LABELS)
            ratings = [key if rng.random() < 0.8 else rng.choice(_LABELS) for _ in range(3)]
            text = " ".join(rng.choices(words, k=25))
            writer.writerow([number, text, f"topic {rng.randrange(20)}", key, *ratings])


def _import(path: Path, writer: sqlite3.Connection) -> tuple[Usage, float]:
    """Run the real command beside another writer, and say how long that one waited at most."""
    command = [*_MOOT, "import_cases", str(path), "--set", "rows", *_FLAGS.split()]
    started, longest = time.perf_counter(), 0.0
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
            asked = time.perf_counter()
            writer.execute("BEGIN IMMEDIATE")
            writer.rollback()
            longest = max(longest, time.perf_counter() - asked)
            time.sleep(0.05)
    _, status, used = ended
    if status:
        sys.exit("import_cases failed.")
    seconds = time.perf_counter() - started
    return Usage(seconds, used.ru_utime + used.ru_stime, peak_bytes(used)), longest


if __name__ == "__main__":
    main()
