"""Imports rows with five ratings each, beside a person who gives verdicts and one who signs in.

Each import is timed against `benchmarks.support.bare` on the same file. It runs at the size given,
200,000 rows by default, and at a tenth of that unless `--once` is given. A command makes the set,
an upload adds as many rows again, and another command gives the first rows their keys.
With `--alone`, only the first of those is timed, three times over, with no server running.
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

from benchmarks.support.checkouts import HERE, Checkout, compared
from benchmarks.support.desk_probe import Desk
from moderation.models import Case, Decision
from players.models import User
from players.people import tokens


def by_command(path: Path, slug: str, flags: list[str] = bare.FLAGS) -> str:
    command = [sys.executable, "-m", "moot", "import_cases", str(path), "--set", slug, *flags]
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


def alone(rows: int) -> None:
    bare.write_rows(path := settings.MOOT_DATA_DIR / "rows.csv", rows)
    ours, theirs = [], []
    for _ in range(3):
        moot = Checkout(HERE, deployed=False).moot
        moot("adduser", "ana")  # Sets the database up.
        theirs.append(bare.run(path).seconds)
        started = time.perf_counter()
        moot("import_cases", str(path), "--set", "rows", *bare.FLAGS)
        ours.append(time.perf_counter() - started)
    print(f"{rows:,} rows by command, in seconds: {compared(ours, theirs, digits=1)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", type=int, nargs="?", default=bare.ROWS)
    parser.add_argument("--once", action="store_true")
    parser.add_argument("--alone", action="store_true")
    options = parser.parse_args()
    sizes = [options.rows] if options.once else [options.rows // 10, options.rows]
    if options.alone:
        for rows in sizes:
            alone(rows)
        return
    curator = User.objects.create_user("cleo", "a long enough password", role="curator")
    token = tokens.issue(user=curator, name="import", scope="full")
    with scratch.serving() as url:
        desk = Desk(url)
        for name in ("To warm up:", "With no import:"):
            print(name)
            with desk.watching():
                time.sleep(2)
        for rows in sizes:
            path, slug = settings.MOOT_DATA_DIR / "rows.csv", f"rows-{rows}"
            ways: dict[str, Callable[[Path, str], str]] = {
                "by command, into a new set": by_command,
                "by upload, into the same set": partial(by_upload, url, token),
            }
            for number, (name, way) in enumerate(ways.items()):
                bare.write_rows(path, rows, first=number * rows)
                before = bare.run(path)
                print(f"{rows:,} rows {name}:")
                with desk.watching():
                    started = time.perf_counter()
                    note = way(path, slug)
                    seconds = time.perf_counter() - started
                after = bare.run(path)  # The machine's speed may have changed.
                plain = (before.seconds + after.seconds) / 2
                print(
                    f"    {seconds:.1f} s ({note}), {seconds / plain:.1f} times bare, which took "
                    f"{before.seconds:.1f} s before it and {after.seconds:.1f} s after"
                )
            stored = Decision.objects.filter(case__case_set__slug=slug).count()
            assert stored == len(ways) * rows * len(bare.RATERS)
            path.write_text("id,key\n" + "".join(f"{number},allow\n" for number in range(rows)))
            print(f"Keys for {rows:,} stored cases, which are changed in one transaction:")
            with desk.watching():
                print(f"    {by_command(path, slug, ['--id', 'id', '--answer', 'key'])}")
            assert Case.objects.filter(case_set__slug=slug, verdict="allow").count() == rows


if __name__ == "__main__":
    main()
