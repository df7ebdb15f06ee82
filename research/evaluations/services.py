"""Starting, stopping and resuming evaluations."""

from typing import Any

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction

from moderation import disclosures, runs
from moderation.models import CaseSet, Episode, Run
from moot.lib.jobs.lease import RELEASED
from players.agents import Spec, agent
from players.models import User
from players.permissions import may_control
from research.models import Evaluation

_Status = Evaluation.Status


def plan(case_set: CaseSet, *, difficulty: str, limit: int | None) -> list[int]:
    cases = case_set.cases.live().order_by("pk")
    if difficulty:
        cases = cases.filter(difficulty=difficulty)
    if not (ids := list(cases.values_list("pk", flat=True)[:limit])):
        raise ValidationError(f"{case_set} has no {difficulty or 'live'} case.")
    return ids


@transaction.atomic
def start(
    *,
    case_set: CaseSet,
    difficulty: str,
    cases: list[int],
    name: str,
    spec: Spec,
    by: User | None,
    fresh: bool = False,
    **job: Any,
) -> tuple[Evaluation, bool]:
    """A new evaluation and True; or, unless `fresh`, an unfinished one just like it and False.

    One that has stopped takes on any further cases, so that none is played and paid for twice.
    """
    disclosures.record(by, cases)
    player = agent(name=name, spec=spec)
    runs.lock(player.pk)
    unfinished = Evaluation.objects.filter(run__player=player, run__case_set=case_set).exclude(
        status=_Status.FINISHED
    )
    live = set(case_set.cases.live().values_list("pk", flat=True))
    for earlier in [] if fresh else unfinished.select_related("run").order_by("-pk"):
        run = earlier.run
        left = live.intersection(run.plan)
        more = [pk for pk in cases if pk not in left]
        is_within = run.difficulty == difficulty and left.issubset(cases)
        if run.plan == cases or (left and is_within and earlier.can_resume):
            run.plan += more
            run.save(update_fields=["plan"])
            resume(evaluation=earlier, created_by=by or earlier.created_by, **job)
            return earlier, False
    run = Run.objects.create(player=player, case_set=case_set, difficulty=difficulty, plan=cases)
    return Evaluation.objects.create(run=run, created_by=by, **job), True


@transaction.atomic
def resume(*, evaluation: Evaluation, **job: Any) -> None:
    """Queue it again, with its failed cases. Finished cases and steps are kept."""
    current = Evaluation.objects.select_for_update().get(pk=evaluation.pk)
    if current.can_resume:
        again = Evaluation.objects.filter(pk=evaluation.pk)
        again.update(status=_Status.QUEUED, error="", **RELEASED, **job)
        failed = Episode.objects.filter(run=evaluation.pk, status=Episode.Status.FAILED)
        failed.update(status=Episode.Status.OPEN, ended_at=None)
    evaluation.refresh_from_db()


def cancel(*, evaluation: Evaluation, by: User) -> None:
    if not may_control(by, evaluation.created_by_id):
        raise PermissionDenied("Only whoever started this evaluation, or an admin, can cancel it.")
    active = Evaluation.objects.active().filter(pk=evaluation.pk)
    active.update(status=_Status.CANCELLED, warning="", **RELEASED)
