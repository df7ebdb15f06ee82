"""The home page, My progress and a new drill, with 100,000 decisions on a set of 100,000 cases."""

import time
from itertools import cycle
from statistics import median
from typing import Any

from benchmarks.support import scratch

scratch.set_up()

from django.db import connection, transaction
from django.db.models import OuterRef, Subquery
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from moderation.models import Case, CaseRevision, CaseSet, Decision, Episode, Run
from players.models import User

_SIZE, _ROUNDS = 100_000, 7


@transaction.atomic
def _grow(case_set: CaseSet) -> None:
    """With copies of its own cases."""
    own = list(case_set.cases.select_related("revision"))
    made = Case.objects.bulk_create(
        Case(case_set=case_set, key=f"copy-{n}", verdict=case.verdict, clause_id=case.clause_id)
        for n, case in zip(range(_SIZE - len(own)), cycle(own))
    )
    originals = cycle(case.revision for case in own if case.revision)
    CaseRevision.objects.bulk_create(
        CaseRevision(case=case, number=1, posts=original.posts, answer_key=original.answer_key)
        for case, original in zip(made, originals, strict=False)
    )
    first = CaseRevision.objects.filter(case=OuterRef("pk")).values("pk")
    case_set.cases.filter(revision=None).update(revision=Subquery(first))


@transaction.atomic
def _decide_all(user: User, case_set: CaseSet) -> None:
    cases = list(case_set.cases.values_list("pk", "revision", "verdict", "clause__key"))
    now = timezone.now()
    past = Run.objects.bulk_create(
        Run(player=user.player, case_set=case_set, closed_at=now) for _ in cases[::10]
    )
    same: dict[str, Any] = {
        "policy_version": case_set.policy.current,
        "rubric": {},
        "status": "finished",
    }
    episodes = Episode.objects.bulk_create(
        Episode(run=past[n // 10], position=n % 10, case_id=pk, revision_id=revision, **same)
        for n, (pk, revision, _, _) in enumerate(cases)
    )
    Decision.objects.bulk_create(
        Decision(
            episode=episode,
            player=user.player,
            case_id=pk,
            attempt=1,
            action=verdict if pk % 3 else "escalate",
            expected=verdict,
            expected_clause=clause,
        )
        for episode, (pk, _, verdict, clause) in zip(episodes, cases, strict=True)
    )


def _measure(name: str, case_set: CaseSet) -> None:
    user = User.objects.create_user(name)
    _decide_all(user, case_set)
    client = Client(headers={"Host": "localhost"})
    client.force_login(user, backend="players.sessions.Backend")
    print(f"{case_set.cases.count():,} cases, each decided")
    for path, form in [
        ("/", {}),
        ("/training/", {}),
        ("/training/drill/", {"case_set": case_set.slug}),
    ]:
        times = []
        for _ in range(_ROUNDS):
            with CaptureQueriesContext(connection) as captured:
                started = time.process_time()
                response = client.post(path, form) if form else client.get(path)
                times.append(time.process_time() - started)
            assert response.status_code == (302 if form else 200)
        print(f"  {path}: {median(times) * 1000:.0f} ms of processor time, {len(captured)} queries")


def main() -> None:
    case_set = CaseSet.objects.get(slug="starter-review")
    _measure("ana", case_set)
    _grow(case_set)
    _measure("ben", case_set)


if __name__ == "__main__":
    main()
