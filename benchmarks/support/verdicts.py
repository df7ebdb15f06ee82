"""The load for `benchmarks.desk --against`. Any checkout runs it, so it imports no benchmark.

For each line that it reads, a new player answers the same cases twice. It prints the milliseconds
of CPU time for a verdict on each pass, and for going on to the next case.
"""

import sys
import time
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

_CASES, _RUN_LENGTH = 40, 10
_FORM = "application/x-www-form-urlencoded"
_VERDICT = {"do": "decide", "verdict": "escalate", "reason": "A legal threat.", "clause": "hate"}


def _post(client: Client, path: str, **form: str) -> tuple[Any, float]:
    """As the desk's page sends it. Returns the response and its milliseconds of CPU time."""
    body, started = urlencode(form), time.process_time()
    response = client.post(path, body, _FORM, headers={"HX-Request": "true"})
    return response, 1000 * (time.process_time() - started)


def _play(client: Client, user: User, cases: list[Case]) -> tuple[float, float]:
    verdicts, nexts = [], []
    for first in range(0, len(cases), _RUN_LENGTH):
        plan = [case.pk for case in cases[first : first + _RUN_LENGTH]]
        run = user.player.runs.create(case_set=cases[0].case_set, plan=plan)
        path = (runs.next_episode(run=run) or run).get_absolute_url()
        while path:
            feedback, taken = _post(client, path, **_VERDICT)
            assert b"Deciding clause" in feedback.content
            verdicts.append(taken)
            following, taken = _post(client, path, do="next")
            nexts.append(taken)
            path = following.get("HX-Push-Url")
    return fmean(verdicts), fmean(nexts)


def main() -> None:
    cases = list(Case.objects.filter(case_set__slug="starter-review")[::3][:_CASES])
    for number, _ in enumerate(sys.stdin):
        user, client = User.objects.create_user(f"player{number}"), Client(HTTP_HOST="localhost")
        client.force_login(user, backend=settings.AUTHENTICATION_BACKENDS[-1])
        (first, _), (second, following) = _play(client, user, cases), _play(client, user, cases)
        print(first, second, following, flush=True)


if __name__ == "__main__":
    main()
