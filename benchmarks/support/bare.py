"""The yardstick for large work: a plain script, with no Moot in it.

It reads rows of 20 words with five ratings each from CSV, stores the cases and indexed ratings with
`sqlite3`, and writes the joined rows back as CSV. Run it with the number of rows.
"""

import csv
import random
import sqlite3
import string
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

ROWS = 200_000
RATERS = ["ana", "ben", "cai", "dee", "eli"]
# How Moot is told to read the same file: by `import_cases`, and by REST or `Mapping`.
FLAGS = ["--id", "id", "--text", "text", *(f"--rater={name}" for name in RATERS)]
MAPPING = {"id": "id", "text": "text", "raters": RATERS}
_LABELS = ["allow", "warn", "remove"]
_SCHEMA = """
    PRAGMA journal_mode=WAL;
    CREATE TABLE cases (id INTEGER PRIMARY KEY, key TEXT UNIQUE, text TEXT);
    CREATE TABLE ratings (id INTEGER PRIMARY KEY, case_id INTEGER, rater TEXT, label TEXT);
    CREATE INDEX by_case ON ratings (case_id, rater);
"""
_JOINED = "SELECT key, text, rater, label FROM ratings JOIN cases ON cases.id = case_id"


class Times(NamedTuple):
    seconds: float
    cpu_seconds: float


def write_rows(path: Path, rows: int = ROWS, *, first: int = 0) -> None:
    """Made-up posts, whose ids count from `first`. Raters mostly agree."""
    rng = random.Random(first)
    words = ["".join(rng.choices(string.ascii_lowercase, k=rng.randint(2, 9))) for _ in range(5000)]
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(["id", "text", *RATERS])
        for number in range(first, first + rows):
            usual = rng.choice(_LABELS)
            ratings = [usual if rng.random() < 0.7 else rng.choice(_LABELS) for _ in RATERS]
            writer.writerow([number, " ".join(rng.choices(words, k=20)), *ratings])


def run(path: Path) -> Times:
    """Times the script on a file from `write_rows`, in a temporary folder beside it."""
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        started, used = time.perf_counter(), time.thread_time()
        with closing(sqlite3.connect(Path(folder) / "bare.db")) as database:
            _store(path, database)
            with (Path(folder) / "joined.csv").open("w", newline="", encoding="utf-8") as file:
                csv.writer(file).writerows(database.execute(_JOINED))
        return Times(time.perf_counter() - started, time.thread_time() - used)


def measure(rows: int = ROWS) -> Times:
    """For a benchmark that has no use for the file."""
    with tempfile.TemporaryDirectory(prefix="moot-benchmark-") as folder:
        write_rows(path := Path(folder) / "rows.csv", rows)
        return run(path)


def _store(path: Path, database: sqlite3.Connection) -> None:
    database.executescript(_SCHEMA)
    with database, path.open(newline="", encoding="utf-8") as file:
        for row in csv.DictReader(file):
            case = database.execute(
                "INSERT INTO cases (key, text) VALUES (?, ?)", (row["id"], row["text"])
            ).lastrowid
            database.executemany(
                "INSERT INTO ratings (case_id, rater, label) VALUES (?, ?, ?)",
                [(case, rater, row[rater]) for rater in RATERS],
            )


if __name__ == "__main__":
    times = measure(int(sys.argv[1]) if len(sys.argv) > 1 else ROWS)
    print(f"{times.seconds:.2f} s; {times.cpu_seconds:.2f} s of CPU time")
