"""A verdict's cost with 1,000 and with 100,000 stored decisions, and the weight of the desk.

With --against, its CPU time beside that in another checkout.
"""

import argparse
import gzip
import re
import sqlite3
import time
from contextlib import ExitStack, closing
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from typing import Any
from urllib.parse import urljoin

from benchmarks.support import scratch
from benchmarks.support.checkouts import HERE, Checkout, compared

scratch.set_up()

from django.conf import settings
from django.db import connection, transaction
from django.test import Client
from django.test.utils import CaptureQueriesContext

from moderation import runs
from moderation.models import Case, CaseSet, Decision, Episode, Run, Step
from players.models import User
from tests.support.clients import Browser

_ROUNDS = 200
_VERDICT = {"do": "decide", "verdict": "escalate", "reason": "A legal threat.", "clause": "hate"}


@transaction.atomic
def _store_decisions(user: User, count: int) -> None:
    """All by the player who is timed, which is the worst case for counting attempts."""
    case_set = CaseSet.objects.get(slug="starter-review")
    cases = cycle(Case.objects.filter(case_set=case_set))
    rubric, version = case_set.rubric.numbers(), case_set.policy.current
    past = Run.objects.bulk_create(
        Run(player=user.player, case_set=case_set) for _ in range(count // 10)
    )
    episodes = Episode.objects.bulk_create(
        Episode(
            run=run,
            position=position,
            case=case,
            revision_id=case.revision_id or 0,
            policy_version_id=version.pk if version else 0,
            rubric=rubric,
            status=Episode.Status.FINISHED,
            score=0.5,
        )
        for run in past
        for position, case in enumerate(islice(cases, 10))
    )
    Step.objects.bulk_create(Step(episode=each, number=1, action=_VERDICT) for each in episodes)
    Decision.objects.bulk_create(
        Decision(episode=each, player=user.player, case_id=each.case_id, attempt=1 + number // 120)
        for number, each in enumerate(episodes)
    )


def _open_episodes(user: User, count: int) -> list[str]:
    cases = list(islice(cycle(Case.objects.filter(case_set__slug="starter-review")), count))
    planned = (user.player.runs.create(case_set=c.case_set, plan=[c.pk] * 2) for c in cases)
    return [each.get_absolute_url() for run in planned if (each := runs.next_episode(run=run))]


def _queries(client: Any, path: str) -> int:
    with CaptureQueriesContext(connection) as captured:
        client.post(path, _VERDICT, headers={"HX-Request": "true"})
    return len(captured)


def _weigh(browser: Browser, page: str) -> None:
    assets = re.findall(r'"(/static/\S+\.(?:js|css))"', browser.get(page).text)
    bodies = []
    for asset in assets:  # Grows as modules import others.
        bodies.append(browser.get(asset).text.encode())
        imports = {urljoin(asset, n) for n in re.findall(r'from "(\./\S+)"', bodies[-1].decode())}
        assets += imports - set(assets)
    plain, packed = sum(map(len, bodies)), sum(len(gzip.compress(body)) for body in bodies)
    print(
        f"{len(assets)} scripts and styles: {plain / 1000:.1f} kB, {packed / 1000:.1f} kB gzipped"
    )


def _against(folder: Path, rounds: int, *, deployed: bool) -> None:
    with ExitStack() as held:
        players = []
        for checkout in (Checkout(each, deployed=deployed) for each in (HERE, folder)):
            checkout.moot("adduser", "ana")  # Any command sets up the database.
            command = [*checkout.python, f"{HERE}/benchmarks/support/verdicts.py"]
            players.append(held.enter_context(scratch.asking(command, **checkout.environment)))
        _, *timed = ([play("") for play in players] for _ in range(rounds + 1))  # One warms up.
    print("Milliseconds of CPU time for a request")
    requests = ["A first verdict", "A second verdict", "A verdict in an exam", "The next case"]
    for at, request in enumerate(requests):
        ours, theirs = ([each[side][at] for each in timed] for side in (0, 1))
        print(f"{request}: {compared(ours, theirs)}")


def _with_a_long_history() -> None:
    user = User.objects.create_user("ana")
    client = Client(headers={"Host": "localhost"})
    client.force_login(user, backend="players.sessions.Backend")
    first, second = Browser("", user), Browser("", user)
    warm_up, few, many, *paths = _open_episodes(user, _ROUNDS + 3)

    _queries(client, warm_up)
    _store_decisions(user, 1_000)
    print(f"Queries with 1,000 decisions: {_queries(client, few)}")
    small = settings.MOOT_DATA_DIR / "small.db"
    with closing(sqlite3.connect(small)) as copy:
        connection.connection.backup(copy)
    _store_decisions(user, 99_000)
    print(f"Queries with 100,000 decisions: {_queries(client, many)}")

    with scratch.serving(DATABASE_URL=f"sqlite:///{small}") as one, scratch.serving() as other:
        first.url, second.url = one, other
        times: dict[Browser, list[float]] = {first: [], second: []}
        for path in paths:  # In turn, so that the machine's noise falls on both alike.
            for browser, taken in times.items():
                started = time.perf_counter()
                feedback = browser.post(path, _VERDICT, htmx=True).text
                taken.append(time.perf_counter() - started)
                assert "Deciding clause" in feedback
        low, high = (median(taken) * 1000 for taken in times.values())
        print(
            f"Median verdict to feedback: {low:.1f} ms, then {high:.1f} ms: {high / low:.2f} times"
        )
        _weigh(second, paths[0])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--against", type=Path, metavar="FOLDER", help="a checkout with a .venv")
    parser.add_argument("--rounds", type=int, default=36, help="with --against")
    parser.add_argument("--deployed", action="store_true", help="with --against: on PostgreSQL")
    options = parser.parse_args()
    if options.against:
        _against(options.against, options.rounds, deployed=options.deployed)
    else:
        _with_a_long_history()


if __name__ == "__main__":
    main()
