"""The server's extra memory and time for an export, with a client that stalls part of the way."""

import argparse
import re
import sys
import time
from pathlib import Path
from urllib.request import Request, urlopen

from benchmarks.support import scratch
from tests.support import usage

scratch.set_up()

from benchmarks.support.spreadsheets import import_ratings
from players.models import User
from players.people import tokens

_STALL_SECONDS = 10


def _megabytes(pid: int, measure: str) -> float:
    status = Path(f"/proc/{pid}/status").read_text()
    return int(re.findall(rf"{measure}:\s+(\d+)", status)[0]) / 1024


def _export(slug: str, name: str, secret: str) -> str:
    def get(path: str) -> Request:
        return Request(f"{url}/api/v1/{path}", headers={"Authorization": f"Bearer {secret}"})

    with scratch.server() as (process, url):
        urlopen(get("sets")).close()
        idle, began = _megabytes(process.pid, "VmRSS"), time.perf_counter()
        with urlopen(get(f"sets/{slug}/export?format={name}")) as response:
            size = len(response.read(1000))
            time.sleep(_STALL_SECONDS)
            while piece := response.read(2**20):
                size += len(piece)
        seconds = time.perf_counter() - began - _STALL_SECONDS
        extra = _megabytes(process.pid, "VmHWM") - idle
    return f"{size / 1e6:,.0f} MB in {seconds:.0f} s; {extra:.0f} MB extra (target: under 100)"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("formats", nargs="*", default=["jsonl", "csv", "parquet"])
    parser.add_argument("--decisions", type=int, nargs="+", default=[100_000, 1_000_000])
    wanted = parser.parse_args()
    if sys.platform != "linux":
        sys.exit("This reads the server's memory from /proc, so it needs Linux.")
    user = User.objects.create_user("reader", role="researcher")
    secret = tokens.issue(user=user, name="benchmark", scope="full")
    for count in wanted.decisions:
        import_ratings(slug := f"of-{count}", cases=count // 5, raters=list("abcde"))
        for name in wanted.formats:
            print(f"{count:,} as {name}: {_export(slug, name, secret)}; {usage.load()}", flush=True)


if __name__ == "__main__":
    main()
