"""A lead's pages, with 50 people and 50,000 decisions and with ten times as many."""

import time
from datetime import timedelta
from statistics import median

from benchmarks.support import scratch
from tests.support import usage

scratch.set_up()

from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from benchmarks.support.spreadsheets import import_ratings
from moderation.models import CaseSet
from players.models import Player, Team, User
from training.models import Assignment, Attempt

_CASES = 1000  # Five times what an assignment may have, so that one holds every decision.


def _assignment(people: int) -> Assignment:
    names = [f"p{people}-{number}" for number in range(people)]
    import_ratings(slug := f"team-{people}", cases=_CASES, raters=names)
    case_set, team = CaseSet.objects.get(slug=slug), Team.objects.create(name=slug)
    for user in User.objects.bulk_create(User(username=name) for name in names):
        Player.objects.filter(name=user.username).update(user=user)
        team.members.add(user)
    plan = list(case_set.cases.values_list("pk", flat=True))
    case_set.runs.update(plan=plan)
    terms = {"due_at": timezone.now() + timedelta(days=1), "pass_mark": 80, "attempt_limit": 1}
    made = Assignment.objects.create(
        case_set=case_set, mode="practice", plan=plan, team=team, **terms
    )
    Attempt.objects.bulk_create(Attempt(assignment=made, run=run) for run in case_set.runs.all())
    return made


def main() -> None:
    lead = Client(headers={"Host": "localhost"})
    user = User.objects.create_user("lead", role="curator")
    lead.force_login(user, backend="players.sessions.Backend")
    for people in (50, 500):
        assignment = _assignment(people)
        assert assignment.team
        pages = {
            "team": assignment.team.get_absolute_url(),
            "assignment": assignment.get_absolute_url(),
        }
        pages |= {f"{name} as CSV": f"{path}?format=csv" for name, path in pages.items()}
        print(f"{people} people, {people * _CASES:,} decisions; {usage.load()}")
        for name, path in (pages | {"disputes": "/training/disputes/"}).items():
            times = []
            for _ in range(3):
                began = time.perf_counter()
                with CaptureQueriesContext(connection) as queries:
                    assert lead.get(path).status_code == 200
                times.append(time.perf_counter() - began)
            print(f"  {name}: {len(queries)} queries, {median(times):.2f} s", flush=True)


if __name__ == "__main__":
    main()
