"""The activity log's page, route and file, with a million entries by 500 people.

Give --deployed for PostgreSQL.
"""

import sys
import time
from datetime import timedelta
from statistics import median

from benchmarks.support import scratch
from tests.support import usage

scratch.set_up(deployed="--deployed" in sys.argv)

from django.db import connection, transaction
from django.test import Client
from django.utils import timezone

from moot.backups import tables
from moot.lib.spool import batches
from moot.lib.writes.inserts import insert_rows
from players.models import User
from players.people import tokens

_ENTRIES, _PAGE = 1_000_000, "/admin/players/activity/"
_TABLE = "players_activity (at, kind, via, route, address, actor_id, subject_id, details)"


@transaction.atomic
def _fill() -> None:
    """One a minute, of which one person makes half."""
    people = [
        each.pk for each in User.objects.bulk_create(User(username=f"p{n}") for n in range(500))
    ]
    start = timezone.now() - timedelta(minutes=_ENTRIES + 90)
    for numbers in batches(range(_ENTRIES)):
        rows = []
        for n in numbers:
            at = connection.ops.adapt_datetimefield_value(start + timedelta(minutes=n))
            kind, who = (
                ("signed_in", "sign_in_failed", "exported")[n % 3],
                people[n % 2 and n % 499],
            )
            rows.append((at, kind, "page", "/account/sign-in/", "192.0.2.1", who, who, "{}"))
        insert_rows(_TABLE, rows)
    tables.analyse()


def main() -> None:
    _fill()
    admin = User.objects.create_user("root", role="admin")
    secret = tokens.issue(user=admin, name="collector", scope="full")
    client = Client(headers={"Host": "localhost", "Authorization": f"Bearer {secret}"})
    client.force_login(admin, backend="players.sessions.Backend")
    long_ago = (timezone.now() - timedelta(days=650)).date()
    queries = ["", "kind=erased", "kind=exported", "person=p7", "person=p0", "before=500"]
    queries += [
        f"until={long_ago}",
        f"since={long_ago}",
        f"person=p0&kind=exported&until={long_ago}",
    ]
    paths = [f"{_PAGE}?{query}" for query in queries]
    paths += [f"/api/v1/activity?limit=1000&after={after}" for after in (0, _ENTRIES)]
    print(f"{_ENTRIES:,} entries on {connection.vendor}; {usage.load()}")
    for path in paths:
        times = []
        for _ in range(3):
            began = time.perf_counter(), time.process_time()
            assert client.get(path).status_code == 200
            times.append((time.perf_counter() - began[0], time.process_time() - began[1]))
        wall, cpu = map(median, zip(*times, strict=True))
        print(f"  {path}: {wall:.2f} s, {cpu:.2f} s of this process's CPU", flush=True)
    started = time.process_time()
    lines = sum(piece.count(b"\n") for piece in client.get(f"{_PAGE}?format=csv&person=p0"))
    print(f"  {lines:,} lines of CSV: {time.process_time() - started:.1f} s of CPU")


if __name__ == "__main__":
    main()
