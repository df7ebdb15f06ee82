"""Setting, sitting and closing assignments. The playing itself is an ordinary run."""

import random
from collections.abc import Callable, Sequence
from datetime import timedelta
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import BooleanField, Exists, ExpressionWrapper, OuterRef, Q, QuerySet
from django.utils import timezone

from moderation import runs, secrecy
from moderation.curation import cases_changed
from moderation.models import Case, CaseSet, Decision, Run
from players import sql
from players.models import Team, User
from precedents.models import Policy, Precedent
from precedents.sameness import plain
from precedents.search import library_of
from training.double_clicks import just_made
from training.models import Assignment, Attempt, Round


@transaction.atomic
def assign(
    *,
    case_set: CaseSet,
    people: Sequence[User],
    team: Team | None,
    length: int,
    difficulty: str = "",
    keep_for_exams: bool = False,
    **terms: Any,
) -> Assignment:
    sql.take_turn("curate")
    cases_changed(case_set.pk)
    still_open = Assignment.objects.filter(just_made(), closed_at=None)
    twins = still_open.filter(case_set=case_set, team=team, **terms)
    if twin := next((each for each in twins if set(each.people.all()) == set(people)), None):
        return twin
    assignment = Assignment(case_set=case_set, team=team, plan=[], **terms)
    assignment.save()
    assignment.people.set(people)
    assignment.plan = _draw(assignment, length, difficulty)
    if assignment.is_exam:
        where = {"case_set": case_set, "cases": assignment.plan}
        assignment.seal = secrecy.seal(**where, sitters=people, team=team)
        if keep_for_exams:
            Case.objects.filter(pk__in=assignment.plan).update(for_exams=True)
    assignment.save()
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
    if assignment.is_exam and user.can_curate:
        raise ValidationError("You now edit the keys, and so cannot sit an exam.")
    if len(own) >= assignment.attempt_limit:
        raise ValidationError("You have no attempt left.")
    if not assignment.is_exam and set(runs.in_open_exams(user.player.pk)) & set(assignment.plan):
        raise ValidationError("An exam that you have open holds some of its cases. End that first.")
    dealable = runs.playable(user.player, assignment.case_set, secret_too=assignment.is_exam)
    if not (plan := list(dealable.filter(pk__in=assignment.plan).values_list("pk", flat=True))):
        raise ValidationError("Its cases are all left out by your settings, or in use elsewhere.")
    random.SystemRandom().shuffle(plan)
    ends = [assignment.due_at] if assignment.is_exam else []
    if assignment.minutes:
        ends.append(timezone.now() + timedelta(minutes=assignment.minutes))
    run = user.player.runs.create(
        case_set=assignment.case_set,
        mode=assignment.mode,
        plan=plan,
        withheld=assignment.is_exam,
        deadline=min(ends, default=None),
    )
    Attempt.objects.create(assignment=assignment, run=run)
    assignment.people.add(user)  # The attempt outlasts their place in the team.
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
    if seal := assignment.seal:
        secrecy.lift(seal)
    Assignment.objects.filter(pk=assignment.pk).update(closed_at=timezone.now())
    attempts.update(withheld=False)


@transaction.atomic
def postpone(*, assignment: Assignment, due_at: Any) -> None:
    assignment = _lock(assignment)
    if not assignment.closed_at:
        under_way = Run.objects.filter(attempt__assignment=assignment, closed_at=None)
        for run in under_way if assignment.is_exam else []:
            limit = run.started_at + timedelta(minutes=assignment.minutes or 10**7)
            Run.objects.filter(pk=run.pk).update(deadline=min(limit, due_at))
        Assignment.objects.filter(pk=assignment.pk).update(due_at=due_at)


def close_what_is_due() -> None:
    """The workers' sweep calls this, and so do the pages, which must not wait for one."""
    now = timezone.now()
    still_open = Assignment.objects.filter(closed_at=None)
    for run in Run.objects.filter(
        attempt__assignment__in=still_open, closed_at=None, deadline__lte=now
    ):
        runs.close_run(run=run)
    for exam in Assignment.objects.filter(mode=Run.Mode.EXAM, closed_at=None, due_at__lte=now):
        close(assignment=exam)


def _lock(assignment: Assignment) -> Assignment:
    return Assignment.objects.select_for_update(no_key=True).get(pk=assignment.pk)


def _draw(assignment: Assignment, length: int, difficulty: str) -> list[int]:
    """At random: first those with a key, and first those that none of its people has decided."""
    case_set = assignment.case_set
    cases = _for_an_exam(case_set) if assignment.is_exam else case_set.cases.for_practice()
    if difficulty:
        cases = cases.filter(difficulty=difficulty)
    theirs = Decision.objects.filter(case=OuterRef("pk"), player__user__in=assignment.assignees())
    plan, is_given_away = [], _in_the_library(case_set.policy)
    keyless = ExpressionWrapper(Q(revision__answer_key__isnull=True), BooleanField())
    ordered = cases.order_by(keyless, Exists(theirs), "?").values_list("pk", "revision__posts")
    for pk, posts in ordered[: length + 1000]:
        if not (assignment.is_exam and any(is_given_away(post["text"]) for post in posts)):
            plan.append(pk)
    if not plan:
        raise ValidationError(
            f"{case_set} has no such case. An exam needs cases with a key that are not "
            "precedents, and not in an open assignment or a calibration round."
            if assignment.is_exam
            else f"{case_set} has no such case that is free for practice."
        )
    return plan[:length]


def _in_the_library(policy: Policy) -> Callable[[str], bool]:
    """Whether a precedent decides a text word for word. Withdrawn ones keep their pages."""
    library = library_of(policy.pk)
    statuses = [Precedent.Status.SUPERSEDED, Precedent.Status.RETIRED]
    contents = policy.precedents.filter(status__in=statuses).values_list("content", flat=True)
    withdrawn = set(map(plain, contents))
    return lambda text: bool(library.with_content(text)) or plain(text) in withdrawn


def _for_an_exam(case_set: CaseSet) -> QuerySet[Case]:
    cases = Case.objects.live().filter(case_set=case_set)
    if (kept := cases.filter(for_exams=True)).exists() and not case_set.for_exams:
        cases = kept
    in_a_room = Round.objects.exclude(phase=Round.Phase.FINISHED).values("case")
    unpublished = Q(own_precedent=None) | Q(own_precedent__status=Precedent.Status.DRAFT)
    # Not those of another open exam, whose close would show their keys.
    free = cases.filter(unpublished, seals=None, revision__answer_key__isnull=False)
    practice = case_set.assignments.filter(mode=Run.Mode.PRACTICE, closed_at=None)
    assigned = {pk for plan in practice.values_list("plan", flat=True) for pk in plan}
    return free.exclude(pk__in=in_a_room).exclude(pk__in=assigned)
