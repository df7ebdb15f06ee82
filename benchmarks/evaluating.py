"""Has `evaluate`, and then Inspect, put 2,000 cases to a stand-in, and then a tenth as many.

Each is timed as a whole command, with its start-up. `--alone` leaves Inspect out.
"""

import argparse
import csv
import json
import os
import random
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from benchmarks.support import slow_model
from tests.support import stock
from tests.support.usage import Usage, of_command

_MOOT = [sys.executable, "-m", "moot"]
_TASK = Path(__file__).parent / "support" / "inspect_task.py"
_LABELS = ["allow", "warn", "remove"]
_AT_ONCE = 64


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="?", type=int, default=2000)
    parser.add_argument("--alone", action="store_true")
    options = parser.parse_args()
    for name in ("DATABASE_URL", "REDIS_URL", "MOOT_URL", "MOOT_API_KEY"):
        os.environ.pop(name, None)
    peer = None if options.alone else stock.programs("inspect-ai") / "inspect"
    with tempfile.TemporaryDirectory(prefix="moot-benchmark-") as folder:
        os.environ["MOOT_DATA_DIR"] = os.environ["XDG_DATA_HOME"] = folder
        for size in (options.cases, options.cases // 10):
            _race(Path(folder), size, peer)


def _race(folder: Path, size: int, peer: Path | None) -> None:
    right = _write(cases := folder / f"{size}.csv", size)
    needed = size / _AT_ONCE * slow_model.SECONDS
    print(f"{size:,} cases, {_AT_ONCE} at once. The calls need {needed:.2f} s")
    ours = _moot(folder, cases, size, right)
    print(f"  Moot: {ours}; {ours.seconds / needed:.2f} times the calls", flush=True)
    if peer:
        theirs = _inspect(peer, folder, cases, size, right)
        print(f"  Inspect: {theirs}; {theirs.seconds / ours.seconds:.1f} times Moot")


def _write(path: Path, size: int) -> int:
    """Returns how many of them the stand-in will get right."""
    rng = random.Random(size)
    keys = rng.choices(_LABELS, k=size)
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(["id", "input", "target"])
        for number, key in enumerate(keys):
            writer.writerow(
                [number, " ".join(f"word{rng.randrange(5000)}" for _ in range(20)), key]
            )
    return keys.count(slow_model.LABEL)


def _moot(folder: Path, cases: Path, size: int, right: int) -> Usage:
    slug, columns = f"cases-{size}", ["--text", "input", "--id", "id", "--answer", "target"]
    importing = [*_MOOT, "import_cases", str(cases), "--set", slug, *columns]
    subprocess.run(importing, check=True, capture_output=True)
    with slow_model.serving() as model:
        command = [*_MOOT, "evaluate", "--set", slug, "--model", "small"]
        usage = of_command([*command, "--concurrency", str(_AT_ONCE)], API_BASE_URL=model.url)
    with closing(sqlite3.connect(folder / "moot.db")) as database:
        stored = database.execute(
            "SELECT count(*), sum(correct) FROM moderation_decision d JOIN moderation_episode e"
            " ON e.id = d.episode_id WHERE run_id = (SELECT max(run_id) FROM research_evaluation)"
        ).fetchone()
    _check("Moot", (model.calls, model.most_at_once, *stored), size, right)
    return usage


def _inspect(program: Path, folder: Path, cases: Path, size: int, right: int) -> Usage:
    logs = folder / f"logs-{size}"
    command = [str(program), "eval", os.path.relpath(_TASK), "-T", f"cases={cases}"]
    command += ["--model", "openai-api/local/small", "--max-connections", str(_AT_ONCE)]
    command += ["--display", "none", "--log-dir", str(logs)]
    with slow_model.serving() as model:
        usage = of_command(command, LOCAL_BASE_URL=model.url, LOCAL_API_KEY="none")
    dump = [str(program), "log", "dump", "--header-only", str(next(logs.glob("*.eval")))]
    results = json.loads(subprocess.check_output(dump))["results"]
    scored = round(size * results["scores"][0]["metrics"]["accuracy"]["value"])
    _check(
        "Inspect",
        (model.calls, model.most_at_once, results["completed_samples"], scored),
        size,
        right,
    )
    return usage


def _check(who: str, found: tuple[int, ...], size: int, right: int) -> None:
    calls, at_once, decided, scored = found
    if (calls, decided, scored) != (size, size, right) or at_once > _AT_ONCE:
        sys.exit(f"{who} made {calls} calls, {at_once} at once, with {scored} of {decided} right.")


if __name__ == "__main__":
    main()
