"""The load for `benchmarks.desk --against`. Any checkout runs it, so it imports no benchmark.

For each line that it reads, a new player practises ten cases twice and then sits an exam on them.
It prints the milliseconds of CPU time for a verdict in each run, and for going on to the next case.
"""

import sys
import time
from itertools import cycle, islice
from statistics import fmean
from typing import Any
from urllib.parse import urlencode

import django

django.setup()

from django.conf import settings
from django.test import Client

from moderation import runs
from moderation.models import Case
from players.models import User

_RUN_LENGTH = 10
_FORM = "application/x-www-form-urlencoded"
_VERDICT = {"do": "decide", "verdict": "escalate", "reason": "A legal threat.", "clause": "hate"}


def _post(client: Client, path: str, **form: str) -> tuple[Any, float]:
    """As the desk's page sends it. Returns the response and its milliseconds of CPU time."""
    body, started = urlencode(form), time.process_time()
    response = client.post(path, body, _FORM, headers={"HX-Request": "true"})
    return response, 1000 * (time.process_time() - started)


def _play(client: Client, user: User, cases: list[Case], mode: str) -> tuple[float, float]:
    plan, verdicts, nexts = [case.pk for case in cases], [], []
    run = user.player.runs.create(case_set=cases[0].case_set, plan=plan, mode=mode)
    path = (runs.next_episode(run=run) or run).get_absolute_url()
    for _ in plan:
        response, taken = _post(client, path, **_VERDICT)
        verdicts.append(taken)
        if mode == "practice":  # In an exam, a verdict is answered with the next case.
            assert b"Deciding clause" in response.content
            response, taken = _post(client, path, do="next")
        nexts.append(taken)
        path = response.get("HX-Push-Url") or response["HX-Redirect"]
    return fmean(verdicts), fmean(nexts)


def main() -> None:
    starter_cases = cycle(Case.objects.filter(case_set__slug="starter-review"))
    for number, _ in enumerate(sys.stdin):
        user, client = User.objects.create_user(f"player{number}"), Client(HTTP_HOST="localhost")
        client.force_login(user, backend=settings.AUTHENTICATION_BACKENDS[-1])
        cases = list(islice(starter_cases, _RUN_LENGTH))
        first, second, exam = (
            _play(client, user, cases, mode) for mode in ("practice", "practice", "exam")
        )
        print(first[0], second[0], exam[0], second[1], flush=True)


if __name__ == "__main__":
    main()
