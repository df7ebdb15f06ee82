"""An export's time beside the bare script's, and the server's extra memory, with a client that
stalls part of the way."""

import argparse
import re
import sys
import time
from collections import defaultdict
from pathlib import Path
from urllib.request import Request, urlopen

import psutil

from benchmarks.support import bare, scratch
from tests.support import usage

scratch.set_up()

from benchmarks.support.checkouts import compared
from benchmarks.support.spreadsheets import import_bare
from players.models import User
from players.people import tokens

_ROUNDS, _STALL_SECONDS = 3, 3
_TARGETS = {"jsonl": 3, "csv": 3, "parquet": 2}


def _megabytes(pid: int, measure: str) -> float:
    status = Path(f"/proc/{pid}/status").read_text()
    return int(re.findall(rf"{measure}:\s+(\d+)", status)[0]) / 1024


def _cpu_seconds(pid: int) -> float:
    return sum(psutil.Process(pid).cpu_times()[:2])


def _export(slug: str, name: str, secret: str) -> tuple[float, float, int]:
    """The server's CPU time and extra megabytes, and the file's size."""

    def get(path: str) -> Request:
        return Request(f"{url}/api/v1/{path}", headers={"Authorization": f"Bearer {secret}"})

    with scratch.server() as (process, url):
        urlopen(get("sets")).close()
        idle, used = _megabytes(process.pid, "VmRSS"), _cpu_seconds(process.pid)
        with urlopen(get(f"sets/{slug}/export?format={name}")) as response:
            size = len(response.read(1000))
            time.sleep(_STALL_SECONDS)
            while piece := response.read(2**20):
                size += len(piece)
        used = _cpu_seconds(process.pid) - used
        extra = _megabytes(process.pid, "VmHWM") - idle
    return used, extra, size


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("formats", nargs="*", default=list(_TARGETS))
    parser.add_argument("--decisions", type=int, nargs="+", default=[100_000, 1_000_000])
    wanted = parser.parse_args()
    if sys.platform != "linux":
        sys.exit("This reads the server's memory from /proc, so it needs Linux.")
    user = User.objects.create_user("reader", role="researcher")
    secret = tokens.issue(user=user, name="benchmark", scope="full")
    for count in wanted.decisions:
        rounds = defaultdict(list)
        with import_bare(slug := f"of-{count}", count // len(bare.RATERS)) as run_bare:
            for name in wanted.formats * _ROUNDS:
                rounds[name].append((run_bare().cpu_seconds, *_export(slug, name, secret)))
        for name, figures in rounds.items():
            plain, used, extra, sizes = zip(*figures, strict=True)
            print(
                f"{count:,} as {name}, {sizes[0] / 1e6:,.0f} MB, in CPU seconds: "
                f"{compared(used, plain, digits=1)}, target {_TARGETS.get(name)}; "
                f"{max(extra):.0f} MB extra; {usage.load()}",
                flush=True,
            )


if __name__ == "__main__":
    main()
