"""Finds the pairs in a million shares, with `coordination` and the Coordination Network Toolkit.

Both read the same file and write GraphML. This process loads no Django, since a child's peak memory
starts from that of its parent.
"""

import csv
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from xml.etree import ElementTree

from tests.support import stock
from tests.support.usage import Usage, peak_bytes

_MOOT = [sys.executable, "-m", "moot"]
_HEADER = "message_id,user_id,username,repost_id,reply_id,message,timestamp,urls"
_START, _WEEK, _CREW, _BURSTS = 1_700_000_000, 7 * 86_400, 20, 25
_Share = tuple[int, int, int]  # An account, an object and a time.


def main() -> None:
    size = int(sys.argv[1]) if len(sys.argv) > 1 else 1_000_000
    for name in ("DATABASE_URL", "REDIS_URL", "MOOT_URL"):
        os.environ.pop(name, None)
    with tempfile.TemporaryDirectory(prefix="moot-benchmark-") as folder:
        os.environ["MOOT_DATA_DIR"] = folder
        _viral(Path(folder))
        _race(Path(folder), size)


def _race(folder: Path, size: int) -> None:
    log, ours, theirs = (folder / name for name in ("log.csv", "moot.graphml", "toolkit.graphml"))
    _write(log, _week(size))
    toolkit = [stock.programs("coordination-network-toolkit") / "compute_networks", folder / "db"]
    options = ["--time_window", "60", "--min_edge_weight", "2", "--n_cpus", str(os.cpu_count())]
    output = ["--output_file", str(theirs), "--output_format", "graphml"]
    moot = _run([*_MOOT, "coordination", log, "--graphml", ours])
    other = _run(
        [*toolkit, "preprocess", "--format", "csv", log],
        [*toolkit, "compute", "co_retweet", *options, *output],
    )
    print(f"{size:,} shares ({log.stat().st_size / 1e6:.0f} MB)")
    for name, usage, graph in [("Moot", moot, ours), ("The Toolkit", other, theirs)]:
        print(
            f"{name}: {usage}; peak {usage.peak_bytes / 1e6:.0f} MB; {len(_pairs(graph)):,} pairs"
        )
    print(
        f"Moot takes {moot.seconds / other.seconds:.2f} of the Toolkit's time, and "
        f"{moot.cpu_seconds / other.cpu_seconds:.2f} of its CPU time"
    )
    if _pairs(ours) != _pairs(theirs):
        sys.exit("Their pairs differ.")


def _viral(folder: Path) -> None:
    _write(log := folder / "viral.csv", ((n, 0, n % 60) for n in range(100_000)))
    for least, status, outcome in [("2", 0, "answered"), ("1", 1, "refused")]:
        usage = _run([*_MOOT, "coordination", log, "--min-shared", least], status=status)
        print(
            f"One object, 100,000 accounts, one minute, --min-shared {least}: {outcome} in "
            f"{usage}; peak {usage.peak_bytes / 1e6:.0f} MB"
        )


def _week(size: int) -> Iterator[_Share]:
    """A few accounts and objects are far busier than the rest, and crews make 2% of the shares.

    No account shares an object twice, since the Toolkit counts messages where Moot counts objects.
    """
    rng, accounts, crews = random.Random(0), size // 10, size // 50 // (_CREW * _BURSTS)
    left, shared = size - crews * _CREW * _BURSTS, 0
    for crew in range(crews):
        for _ in range(_BURSTS):
            shared, posted = shared + 1, rng.randrange(_WEEK)
            for member in range(_CREW):
                yield accounts + crew * _CREW + member, shared, posted + rng.randrange(90)
    while left:
        shared, posted = shared + 1, rng.randrange(_WEEK)
        reach = min(left, 5000, int(rng.paretovariate(1)))
        for account in sorted({int(accounts * rng.random() ** 2) for _ in range(reach)}):
            left -= 1
            yield account, shared, posted + int(rng.lognormvariate(7.5, 1.5))


def _write(path: Path, shares: Iterable[_Share]) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(_HEADER.split(","))
        for number, (account, shared, seconds) in enumerate(shares):
            ids = [2 * 10**18 + number, 10**9 + account, f"user{account}", 10**18 + shared]
            writer.writerow([*ids, "", "", _START + seconds, ""])


def _run(*commands: list[str | Path], status: int = 0) -> Usage:
    """Their CPU time includes that of the processes which they start."""
    started, cpu, peak = time.perf_counter(), 0.0, 0
    for command in commands:
        with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
            _, ended, used = os.wait4(process.pid, 0)
        if os.waitstatus_to_exitcode(ended) != status:
            sys.exit(f"{command[0]} failed.")
        cpu, peak = cpu + used.ru_utime + used.ru_stime, max(peak, peak_bytes(used))
    return Usage(time.perf_counter() - started, cpu, peak)


def _pairs(graph: Path) -> dict[frozenset[str], int]:
    """With their weights. The Toolkit gives each in both directions."""
    root = ElementTree.parse(graph).getroot()
    weight = next(k.get("id") for k in root.iterfind("{*}key") if k.get("attr.name") == "weight")
    return {
        frozenset([edge.attrib["source"], edge.attrib["target"]]): int(data.text or 0)
        for edge in root.iterfind(".//{*}edge")
        for data in edge.iterfind(f"{{*}}data[@key='{weight}']")
    }


if __name__ == "__main__":
    main()
