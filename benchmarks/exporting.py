"""An export's time beside the bare script's, and the server's extra memory, with a client that
stalls part of the way."""

import argparse
import re
import sys
import time
from pathlib import Path
from urllib.request import Request, urlopen

import psutil

from benchmarks.support import bare, scratch
from tests.support import usage

scratch.set_up()

from benchmarks.support.spreadsheets import import_bare
from players.models import User
from players.people import tokens

_STALL_SECONDS = 3
_TARGETS = {"jsonl": 3, "csv": 3, "parquet": 2}


def _megabytes(pid: int, measure: str) -> float:
    status = Path(f"/proc/{pid}/status").read_text()
    return int(re.findall(rf"{measure}:\s+(\d+)", status)[0]) / 1024


def _cpu_seconds(pid: int) -> float:
    return sum(psutil.Process(pid).cpu_times()[:2])


def _export(slug: str, name: str, secret: str, yardstick: bare.Times) -> str:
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
    return (
        f"{size / 1e6:,.0f} MB in {used:.1f} s of CPU time, "
        f"{used / yardstick.cpu_seconds:.2f} times bare (target: {_TARGETS.get(name)}); "
        f"{extra:.0f} MB extra (target: under 100)"
    )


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
        yardstick = import_bare(slug := f"of-{count}", count // len(bare.RATERS))
        print(f"{count:,} by the bare script: {yardstick.cpu_seconds:.1f} s of CPU time")
        for name in wanted.formats:
            result = _export(slug, name, secret, yardstick)
            print(f"{count:,} as {name}: {result}; {usage.load()}", flush=True)


if __name__ == "__main__":
    main()
