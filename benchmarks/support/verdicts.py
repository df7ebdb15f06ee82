"""The load for `benchmarks.desk --against`. Any checkout runs it, so it imports no benchmark.

For each line that it reads, a new player answers the same cases twice. It prints the milliseconds
of CPU time for a verdict on each pass.
"""

import sys
import time

import django

django.setup()

from django.conf import settings
from django.test import Client

from moderation import runs
from moderation.models import Case
from players.models import User

_CASES, _RUN_LENGTH = 40, 10
_VERDICT = {"do": "decide", "verdict": "escalate", "reason": "A legal threat.", "clause": "hate"}


def _milliseconds(client: Client, user: User, cases: list[Case]) -> float:
    seconds = 0.0
    for first in range(0, len(cases), _RUN_LENGTH):
        plan = [case.pk for case in cases[first : first + _RUN_LENGTH]]
        run = user.player.runs.create(case_set=cases[0].case_set, plan=plan)
        while episode := runs.next_episode(run=run):
            path, started = episode.get_absolute_url(), time.process_time()
            feedback = client.post(path, _VERDICT, headers={"HX-Request": "true"})
            seconds += time.process_time() - started
            assert b"Deciding clause" in feedback.content
    return 1000 * seconds / len(cases)


def main() -> None:
    cases = list(Case.objects.filter(case_set__slug="starter-review")[::3][:_CASES])
    for number, _ in enumerate(sys.stdin):
        user, client = User.objects.create_user(f"player{number}"), Client(HTTP_HOST="localhost")
        client.force_login(user, backend=settings.AUTHENTICATION_BACKENDS[-1])
        print(_milliseconds(client, user, cases), _milliseconds(client, user, cases), flush=True)


if __name__ == "__main__":
    main()
