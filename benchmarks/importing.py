"""Imports rows with five ratings each, beside a person who gives verdicts and one who signs in.

Each import is timed against `benchmarks.support.bare` on the same file. It runs at the size given,
200,000 rows by default, and at a tenth of that unless `--once` is given. The upload adds other rows
to the set that the command made, unless `--only` asks for one of the two.
"""

import argparse
import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import httpx2

from benchmarks.support import bare, scratch

scratch.set_up()

from django.conf import settings

from benchmarks.support.desk_probe import Desk
from moderation.models import Decision
from players.models import User
from players.people import tokens


def by_command(path: Path, slug: str) -> str:
    command = [sys.executable, "-m", "moot", "import_cases", str(path), "--set", slug, *bare.FLAGS]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        _, status, used = os.wait4(process.pid, 0)
    if status:
        sys.exit("import_cases failed.")
    return f"{used.ru_utime + used.ru_stime:.1f} s of CPU time"


def by_upload(url: str, token: str, path: Path, slug: str) -> str:
    headers, form = {"Authorization": f"Bearer {token}"}, {"set": slug, **bare.MAPPING}
    with httpx2.Client(base_url=url, headers=headers, trust_env=False, timeout=60) as client:
        with path.open("rb") as file:
            sent = {"files": {"file": file}, "data": {"mapping": json.dumps(form)}}
            job = client.post("/api/v1/imports", **sent).json()  # type: ignore[arg-type]
        while job["status"] in {"queued", "running"}:
            time.sleep(0.25)
            job = client.get(f"/api/v1/imports/{job['id']}").json()
    if job["status"] != "finished":
        sys.exit(f"The upload failed: {job['errors']}")
    return "in the server's own process"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", type=int, nargs="?", default=bare.ROWS)
    parser.add_argument("--once", action="store_true")
    parser.add_argument("--only", choices=["command", "upload"], default="")
    options = parser.parse_args()
    curator = User.objects.create_user("cleo", "a long enough password", role="curator")
    token = tokens.issue(user=curator, name="import", scope="full")
    with scratch.serving() as url:
        desk = Desk(url)
        for name in ("To warm up:", "With no import:"):
            print(name)
            with desk.watching():
                time.sleep(2)
        for rows in [options.rows] if options.once else [options.rows // 10, options.rows]:
            path, slug = settings.MOOT_DATA_DIR / "rows.csv", f"rows-{rows}"
            ways: dict[str, Callable[[Path, str], str]] = {
                "by command, into a new set": by_command,
                "by upload, into the same set": partial(by_upload, url, token),
            }
            ways = {name: way for name, way in ways.items() if options.only in name}
            for number, (name, way) in enumerate(ways.items()):
                bare.write_rows(path, rows, first=number * rows)
                plain = bare.run(path)
                with desk.watching():
                    started = time.perf_counter()
                    note = way(path, slug)
                    seconds = time.perf_counter() - started
                    print(
                        f"{rows:,} rows {name}: {seconds:.1f} s ({note}), "
                        f"{seconds / plain.seconds:.1f} times bare's {plain.seconds:.1f} s "
                        f"({plain.cpu_seconds:.1f} s of CPU time)"
                    )
            stored = Decision.objects.filter(case__case_set__slug=slug).count()
            assert stored == len(ways) * rows * len(bare.RATERS)


if __name__ == "__main__":
    main()
