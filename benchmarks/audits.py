"""Drawing an audit and opening a scorecard, with a million invented decisions by 500 people.

The decisions span 50 weeks. Every week has an audit of 500 cases, all of which have a key.
"""

import argparse
import csv
import os
import random
import time
from collections.abc import Callable
from datetime import UTC, date, datetime, timedelta
from functools import partial
from io import StringIO
from tempfile import NamedTemporaryFile
from typing import Any

import django

from benchmarks.support import scratch

_PEOPLE, _IMPORTED, _COPIES, _WEEKS, _A_WEEK = 500, 2000, 500, 50, 500
_MONDAY = date(2025, 1, 6)
_LABELS = ["fine", "spam", "abuse"]


def _import() -> None:
    from django.core.management import call_command

    chance = random.Random(0)
    with NamedTemporaryFile("w", suffix=".csv", newline="") as file:
        rows = csv.writer(file)
        rows.writerow(["id", "text", "who", "vendor", "when", "action", "key", "queue"])
        for at in range(_IMPORTED):
            # Half of the decisions are by twenty people.
            who = at % _PEOPLE if at < _IMPORTED / 2 else at % 20
            key = chance.choice(_LABELS)
            action = chance.choice(_LABELS) if chance.random() < 0.1 else key
            about = [f"mod{who}", f"Vendor {who % 4}", _MONDAY, action, key, f"queue {at % 7}"]
            rows.writerow([at, f"An invented post about listing {at}.", *about])
        file.flush()
        flags = "--set queue --id id --text text --rater-id who --rating action --answer key "
        flags += "--group vendor --decided-at when --allowed fine"
        call_command("import_cases", file.name, *flags.split(), stdout=StringIO())


def _multiply() -> None:
    """Copy the imported rows in SQL, since importing a million takes minutes."""
    from django.db import connection, transaction

    from moderation.models import Case, CaseRevision, Decision, Episode, Post

    first = Case.objects.filter(case_set__slug="queue").earliest("pk").pk
    shift = f"+ n * {_IMPORTED}"
    is_sqlite = connection.vendor == "sqlite"
    episode = f"case_id {shift}"
    episode = (
        f"printf('%032x', {episode})" if is_sqlite else f"lpad(to_hex({episode}), 32, '0')::uuid"
    )
    moved = {name: f"{name} {shift}" for name in ("id", "case_id", "revision_id")}
    moved |= {"key": "n || '-' || key", "episode_id": episode, "decided_at": "moment"}
    start = datetime.combine(_MONDAY, datetime.min.time(), UTC)
    moments = [(n, start + timedelta(weeks=n * _WEEKS / _COPIES)) for n in range(1, _COPIES)]
    # SQLite would otherwise read every episode for each revision that a case is waiting for.
    with (
        connection.constraint_checks_disabled(),
        transaction.atomic(),
        connection.cursor() as cursor,
    ):
        cursor.execute("CREATE TEMPORARY TABLE copies (n bigint, moment timestamptz)")
        adapt = connection.ops.adapt_datetimefield_value
        cursor.executemany(
            "INSERT INTO copies VALUES (%s, %s)", [(n, adapt(t)) for n, t in moments]
        )
        for model in (Case, CaseRevision, Post, Episode, Decision):
            table, names = model._meta.db_table, [each.column for each in model._meta.fields]
            case = "id" if model is Case else "case_id"
            own = moved | ({"id": episode} if model is Episode else {})
            cursor.execute(
                f"""INSERT INTO {table} ({", ".join(f'"{name}"' for name in names)})
                SELECT {", ".join(own.get(str(name), f'"{name}"') for name in names)}
                FROM copies CROSS JOIN {table} WHERE {case} >= {first}"""
            )
    if not is_sqlite:
        connection.cursor().execute("ANALYZE")


def _build() -> None:
    from moderation.models import CaseSet
    from players.models import User
    from training.audits.sampling.services import draw

    _import()
    _multiply()
    User.objects.create_user("lead", role="curator")
    case_set = CaseSet.objects.get(slug="queue")
    for week in range(_WEEKS):
        monday = _MONDAY + timedelta(weeks=week)
        period: dict[str, Any] = {"since": monday, "until": monday + timedelta(days=6)}
        draw(
            case_set=case_set, name=f"week {week}", size=_A_WEEK, by=["player"], seed=week, **period
        )


def _timed(what: str, work: Callable[[], Any]) -> Any:
    wall, cpu = time.perf_counter(), time.process_time()
    result = work()
    print(f"{what}: {time.perf_counter() - wall:.2f} s ({time.process_time() - cpu:.2f} s of CPU)")
    return result


def _measure() -> None:
    from django.conf import settings
    from django.test import Client
    from django.urls import reverse

    from moderation.curation.services import cases_changed
    from moderation.models import CaseSet
    from players.models import User
    from training.audits.sampling import services

    case_set, client = CaseSet.objects.get(slug="queue"), Client(HTTP_HOST="localhost")
    client.force_login(User.objects.get(username="lead"), settings.AUTHENTICATION_BACKENDS[-1])

    def open_page(name: str, **query: Any) -> None:
        assert client.get(reverse(name, args=["queue"]), query).status_code == 200

    print("The target for drawing, and for a scorecard, is about 2 s.")
    _timed("The first page, which counts the set's cases", partial(open_page, "audits"))
    _timed("The list of audits", partial(open_page, "audits"))
    _timed("The form for a new audit", partial(open_page, "new-audit"))
    one = {"audit": case_set.audits.get(name="week 7").pk}
    for scope, query in {"all 50 audits": {}, "one audit": one}.items():
        cases_changed(case_set.pk)  # As an import or a ruling does.
        for what in (f"The first scorecard of {scope}", "The same again"):
            _timed(what, partial(open_page, "scorecard", **query))
    week: dict[str, Any] = {"since": _MONDAY, "until": _MONDAY + timedelta(days=6)}
    for by in (["player"], ["player", "action"], ["group", "queue"]):
        for name, period in {"one week": week, "the whole million": {}}.items():
            draw = partial(
                services.draw, case_set=case_set, name="timed", size=5000, by=by, **period
            )
            services.delete(audit=_timed(f"5,000 of {name}, by {' and '.join(by)}", draw))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deployed", action="store_true", help="on PostgreSQL")
    parser.add_argument("--keep", metavar="FOLDER", help="build the data here, or use what is here")
    options = parser.parse_args()
    if options.keep:
        os.environ.update(scratch.new_environment(deployed=False), MOOT_DATA_DIR=options.keep)
        django.setup()
        from moot.database.preparation import prepare

        prepare()
    else:
        scratch.set_up(deployed=options.deployed)
    from training.models import Audit

    if not Audit.objects.exists():
        _timed("Building", _build)
    _measure()


if __name__ == "__main__":
    main()
