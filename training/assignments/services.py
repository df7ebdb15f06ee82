"""Setting, sitting and closing assignments. The playing itself is an ordinary run."""

import random
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone

from moderation import runs, secrecy
from moderation.curation.services import cases_changed
from moderation.models import Case, CaseSet, Episode, Run, Seal
from moot.lib import locks
from moot.lib.jobs.job import periodic
from players.models import Team, User
from players.permissions import may_read_any_key
from training.assignments import mail
from training.assignments.drawing import draw
from training.models import Assignment, Attempt


@transaction.atomic
def assign(
    *,
    case_set: CaseSet,
    people: Sequence[User],
    team: Team | None,
    length: int,
    difficulty: str = "",
    keep_for_exams: bool = False,
    reuse_kept: bool = False,
    **terms: Any,
) -> Assignment:
    locks.lock_named("curate")
    cases_changed(case_set.pk)
    assignment = Assignment.objects.create(case_set=case_set, team=team, plan=[], **terms)
    assignment.people.set(people)
    assignment.plan, assignment.reserve = draw(assignment, length, difficulty, reuse_kept)
    if assignment.is_exam:
        assignment.seal = secrecy.seal(
            case_set=case_set, cases=assignment.drawn, sitters=people, team=team
        )
        assignment.keeps_cases = keep_for_exams
    assignment.save()
    mail.announce(assignment, "New assignment")
    return assignment


@transaction.atomic
def sit(*, assignment: Assignment, user: User) -> Run:
    """The attempt that is under way, or else a new one."""
    assignment = _lock(assignment)
    runs.lock(user.player.pk)
    own = [each.run for each in assignment.attempts.filter(run__player=user.player)]
    if own and not runs.close_if_out_of_time(run=own[-1]) and not own[-1].closed_at:
        return own[-1]
    if assignment.closed_at or (assignment.is_exam and assignment.is_overdue):
        raise ValidationError("This assignment is closed.")
    if assignment.is_exam and may_read_any_key(user):
        raise ValidationError("You now edit the keys, and so cannot sit an exam.")
    if len(own) >= assignment.attempt_limits()[user.pk]:
        raise ValidationError("You have no attempt left.")
    sealed = secrecy.seals_on(user).exclude(kind=Seal.Kind.ASSIGNED).covered()
    if not assignment.is_exam and sealed.filter(case__in=assignment.plan).exists():
        raise ValidationError(
            "An open exam or calibration round of yours holds some of its cases. End that first."
        )
    drawn, length = assignment.drawn, len(assignment.plan)
    playable = runs.playable(user.player, assignment.case_set, secret_too=assignment.is_exam)
    difficulties = dict(playable.filter(pk__in=drawn).values_list("pk", "difficulty"))
    dealable, levels = [pk for pk in drawn if pk in difficulties], set(difficulties.values())
    if not (plan := dealable[:length]):
        raise ValidationError("Its cases are all left out by your settings, or in use elsewhere.")
    random.SystemRandom().shuffle(plan)
    run = user.player.runs.create(
        case_set=assignment.case_set,
        mode=assignment.mode,
        purpose=Run.Purpose.ASSIGNMENT,
        difficulty=levels.pop() if len(levels) == 1 else "",
        plan=plan,
        reserve=dealable[length:],
        withheld=assignment.is_exam,
        deadline=_deadline(assignment, timezone.now()),
    )
    Attempt.objects.create(assignment=assignment, run=run)
    assignment.people.add(user)  # They keep the attempt even if they leave the team.
    if assignment.seal:
        assignment.seal.sitters.add(user)
    return run


@transaction.atomic
def close(*, assignment: Assignment) -> None:
    """End every attempt, and show everyone their results."""
    assignment = _lock(assignment)
    if assignment.closed_at:
        return
    attempts = Run.objects.filter(attempt__assignment=assignment)
    for run in attempts.filter(closed_at=None).order_by("player"):
        runs.close_run(run=run)
    assignment.people.add(*assignment.assignees())
    if assignment.keeps_cases:
        dealt = Episode.objects.filter(run__in=attempts).values_list("case", flat=True)
        Case.objects.filter(pk__in={*assignment.plan, *dealt}).update(for_exams=True)
    if seal := assignment.seal:
        secrecy.lift(seal)
    Assignment.objects.filter(pk=assignment.pk).update(closed_at=timezone.now())
    attempts.update(withheld=False)


@transaction.atomic
def delete(*, assignment: Assignment) -> None:
    """Its attempts stay, as closed runs of the people who made them."""
    Assignment.objects.filter(pk=assignment.pk).update(keeps_cases=False)
    close(assignment=assignment)
    assignment.delete()


@transaction.atomic
def grant_attempt(*, assignment: Assignment, user: User) -> None:
    """Allows one more than they have finished, so a repeated grant adds nothing."""
    assignment = _lock(assignment)
    if assignment.closed_at:
        raise ValidationError("This assignment is closed. Assign the set again instead.")
    finished = assignment.attempts.filter(run__player__user=user, run__closed_at__isnull=False)
    assignment.grants.update_or_create(user=user, defaults={"attempts": finished.count() + 1})


def change_pass_mark(*, assignment: Assignment, pass_mark: int) -> None:
    Assignment.objects.filter(pk=assignment.pk).update(pass_mark=pass_mark)


@transaction.atomic
def postpone(*, assignment: Assignment, due_at: datetime) -> None:
    assignment = _lock(assignment)
    if not assignment.closed_at and due_at != assignment.due_at:
        assignment.due_at = due_at
        assignment.save(update_fields=["due_at"])
        mail.announce(assignment, "New due date")
        under_way = Run.objects.filter(attempt__assignment=assignment, closed_at=None)
        for run in under_way if assignment.is_exam else []:
            Run.objects.filter(pk=run.pk).update(deadline=_deadline(assignment, run.started_at))


@periodic
def close_what_is_due() -> None:
    """The pages also call this, since they must not wait for a sweep."""
    now, still_open = timezone.now(), Assignment.objects.filter(closed_at=None)
    under_way = Run.objects.filter(attempt__assignment__in=still_open, closed_at=None)
    for run in under_way.filter(deadline__lte=now):
        runs.close_run(run=run)
    for exam in still_open.filter(mode=Run.Mode.EXAM, due_at__lte=now):
        with suppress(ValidationError):  # Deleted meanwhile.
            close(assignment=exam)


def _deadline(assignment: Assignment, started_at: datetime) -> datetime | None:
    ends = [assignment.due_at] if assignment.is_exam else []
    if assignment.minutes:
        ends.append(started_at + timedelta(minutes=assignment.minutes))
    return min(ends, default=None)


def _lock(assignment: Assignment) -> Assignment:
    found = Assignment.objects.select_for_update(no_key=True).filter(pk=assignment.pk).first()
    if not found:
        raise ValidationError("This assignment has been deleted.")
    return found
