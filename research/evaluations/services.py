"""Starting, stopping and resuming evaluations."""

from collections.abc import Iterable
from typing import Any

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction

from moderation import disclosures, runs, splits
from moderation.models import Case, CaseSet, Episode, Run
from moot.lib.jobs.lease import RELEASED
from players.agents import Spec, agent, model_of
from players.models import User
from players.permissions import may_control
from precedents.models import PolicyVersion
from research.evaluations.starting import audits
from research.models import Evaluation
from research.tuning import looks

_Status = Evaluation.Status


def plan(
    case_set: CaseSet, *, difficulty: str, limit: int | None, split: str = "", audit: str = ""
) -> list[int]:
    cases = case_set.cases.live().order_by("pk")
    if audit:
        cases = cases.filter(pk__in=audits.cases_of(case_set, audit))
    if difficulty:
        cases = cases.filter(difficulty=difficulty)
    every_id = splits.cases_in(split, cases) if split else cases.values_list("pk", flat=True)
    if not (ids := list(every_id[:limit])):
        where = f" in its {split} split" if split else ""
        where += f" in the audit “{audit}”" if audit else ""
        raise ValidationError(f"{case_set} has no {difficulty or 'live'} case{where}.")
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
    split: str = "",
    policy_version: PolicyVersion | None = None,
    any_wording: bool = False,
    fresh: bool = False,
    excluded: bool = False,
    **job: Any,
) -> tuple[Evaluation, bool]:
    """A new evaluation and True; or, unless `fresh`, an unfinished one just like it and False.

    One that has stopped takes on any further cases, so that none is played and paid for twice.
    With `any_wording`, so does one that began before the policy was published, in its own wording.
    """
    disclosures.record(by, cases)
    alike = Evaluation.objects.filter(run__case_set=case_set, split=split, run__excluded=excluded)
    alike = alike.select_related("run__player", "policy_version").order_by("-pk")
    older = _in_older_wording(alike, spec) if any_wording and not fresh else []
    if not (earlier := _extended(older, difficulty, cases)):
        player = agent(name=name, spec=spec)
        runs.lock(player.pk)
        unfinished = alike.filter(run__player=player).exclude(status=_Status.FINISHED)
        earlier = None if fresh else _extended(unfinished, difficulty, cases)
    if earlier:
        resume(evaluation=earlier, resumed_by=by or earlier.resumed_by, **job)
        return earlier, False
    run = Run.objects.create(
        player=player, case_set=case_set, difficulty=difficulty, plan=cases, excluded=excluded
    )
    evaluation = Evaluation.objects.create(
        run=run, created_by=by, split=split, policy_version=policy_version, **job
    )
    if split == splits.Split.TEST:
        looks.record(evaluation, by)
    return evaluation, True


def _in_older_wording(newest_first: Iterable[Evaluation], spec: Spec) -> list[Evaluation]:
    """This model's latest run on a published wording, if a fault or an interruption ended it."""
    for each in newest_first:
        model, version = model_of(each.run.player), each.policy_version
        aside: dict[str, Any] = {"policy_version": None, "adjustments": []}
        if not version:  # An earlier release began it, perhaps with other instructions.
            aside["prompt"] = ""
        is_same = model and model.model_copy(update=aside) == spec.model_copy(update=aside)
        if is_same and not (version and version.is_draft):
            is_wanted = not (version and each.status == _Status.CANCELLED)
            is_left = each.status != _Status.FINISHED and not (each.for_workers and each.is_active)
            return [each] if is_wanted and is_left else []
    return []


def _extended(
    unfinished: Iterable[Evaluation], difficulty: str, cases: list[int]
) -> Evaluation | None:
    """The first whose cases are among these, now with the rest of them."""
    for earlier in unfinished:
        run = earlier.run
        live = Case.objects.live().filter(case_set=run.case_set_id).values_list("pk", flat=True)
        left = set(live).intersection(run.plan)
        is_within = run.difficulty == difficulty and left.issubset(cases)
        if run.plan == cases or (left and is_within and earlier.can_resume):
            run.plan += [pk for pk in cases if pk not in left]
            run.save(update_fields=["plan"])
            return earlier
    return None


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


def may_cancel(user: User, evaluation: Evaluation) -> bool:
    return may_control(user, evaluation.created_by_id) or user.pk == evaluation.resumed_by_id


def cancel(*, evaluation: Evaluation, by: User) -> None:
    if not may_cancel(by, evaluation):
        raise PermissionDenied("Only whoever started this evaluation, or an admin, can cancel it.")
    active = Evaluation.objects.active().filter(pk=evaluation.pk)
    active.update(status=_Status.CANCELLED, warning="", **RELEASED)
