"""Where each person stands in an assignment."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from django.db.models import Count, Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from moderation import runs
from moderation.desk.summary import cases_left
from moderation.models import Case, Decision, Episode, Run
from moderation.regrading import CURRENT, ORIGINAL, graded
from players.models import User
from training.models import Assignment


@dataclass(frozen=True)
class Mark:
    """An attempt's right answers, out of the posts that it was dealt. Unanswered is wrong."""

    run: Run
    right: int
    total: int
    assigned: int  # The assignment's posts that have a key.
    ended_early: bool

    @property
    def is_short(self) -> bool:
        return self.total < self.assigned

    @property
    def percent(self) -> int | None:
        # Rounded down, so that a mark which reads as the pass mark has passed.
        return 100 * self.right // self.total if self.total else None


@dataclass(frozen=True)
class Standing:
    assignment: Assignment
    user: User
    marks: list[Mark]
    attempt_limit: int
    seen: int  # Cases of their first attempt whose answers they may have seen before it.

    @property
    def under_way(self) -> Run | None:
        return next((mark.run for mark in self.marks if not mark.run.closed_at), None)

    @property
    def closed(self) -> list[Mark]:
        return [mark for mark in self.marks if mark.run.closed_at]

    @property
    def has_finished(self) -> bool:
        return any(not mark.ended_early for mark in self.closed)

    @property
    def best(self) -> Mark | None:
        marked = [mark for mark in self.closed if mark.total]
        return max(marked, key=lambda mark: (mark.right / mark.total, mark.total), default=None)

    @property
    def counted(self) -> Mark | None:
        """The best attempt, or the first closed one if every case was excused or has no key."""
        return self.best or next(iter(self.closed), None)

    @property
    def first_pass(self) -> Mark | None:
        needed = self.assignment.pass_mark
        return next((m for m in self.closed if m.total and (m.percent or 0) >= needed), None)

    @property
    def passed(self) -> bool:
        return self.first_pass is not None

    @property
    def finished_at(self) -> datetime | None:
        """When they passed, or else when they finished the attempt that counts."""
        mark = self.first_pass or self.counted
        return mark.run.closed_at if mark else None

    @property
    def lateness(self) -> str:
        assignment, at = self.assignment, self.finished_at
        has_more_to_do = not at or (self.status == "Not passed" and self.may_sit)
        if has_more_to_do and assignment.due_at <= (assignment.closed_at or timezone.now()):
            return "Overdue"
        # An exam takes no late answer, though its attempts are closed just after it falls due.
        return "Late" if at and at > assignment.due_at and not assignment.is_exam else ""

    @property
    def may_sit(self) -> bool:
        has_one = self.under_way or len(self.marks) < self.attempt_limit
        return bool(has_one) and not self.assignment.closed_at

    @property
    def status(self) -> str:
        if self.best:
            return "Passed" if self.passed else "Not passed"
        if self.counted:
            return "Ended early" if self.counted.ended_early else "Finished"
        return "In progress" if self.under_way else "Not started"


def standings(
    assignment: Assignment, people: Sequence[User], *, key: str = CURRENT, with_grades: bool = True
) -> list[Standing]:
    """Without `with_grades` no grade is read, so that an open exam gives nothing away."""
    attempts = Run.objects.filter(attempt__assignment=assignment)
    if len(people) == 1:
        attempts = attempts.filter(player__user=people[0])
    sizes: dict[int, int] = {}
    rights, seen, excused = Counter[int](), Counter[int](), Counter[int]()
    if with_grades:
        tallies = (
            graded(decisions_in(assignment, attempts), key)
            .values_list("episode__run")
            .annotate(
                hits=Count("pk", filter=Q(right=True)),
                again=Count("case", filter=Q(attempt__gt=1), distinct=True),
            )
        )
        for run, hits, again in tallies:
            rights[run], seen[run] = hits, again
        sizes = _keyed_posts(assignment, key)
        excused = _excused(attempts, sizes)
    marks, assigned = defaultdict(list), sum(sizes.get(case, 0) for case in assignment.plan)
    left = cases_left(made := list(attempts.select_related("player").order_by("pk")))
    for run in made:
        total = sum(sizes.get(case, 0) for case in run.plan) - excused[run.pk]
        right, ended_early = min(rights[run.pk], total), bool(run.closed_at and left[run.pk])
        marks[run.player.user_id].append(Mark(run, right, total, assigned, ended_early))
    limits = assignment.attempt_limits()
    seen_first = Counter({user: seen[own[0].run.pk] for user, own in marks.items()})
    return [Standing(assignment, u, marks[u.pk], limits[u.pk], seen_first[u.pk]) for u in people]


def own_standing(assignment: Assignment, user: User, key: str = CURRENT) -> Standing:
    return standings(assignment, [user], key=key, with_grades=assignment.shows_results)[0]


def decisions_in(assignment: Assignment, attempts: QuerySet[Run]) -> QuerySet[Decision]:
    """The attempts' decisions, found through the index on case and player.

    SQLite would otherwise go through two other indexes for each run, and reread most pages.
    """
    candidates = Decision.objects.filter(
        case__in=assignment.drawn, player__in=attempts.values("player")
    )
    return candidates.filter(Exists(attempts.filter(pk=OuterRef("episode__run"))))


def _excused(attempts: QuerySet[Run], sizes: dict[int, int]) -> Counter[int]:
    """By run, the posts that a skip left unanswered without a penalty."""
    keyed = Episode.objects.filter(run__in=attempts, case__in=sizes)
    excused = Counter[int]()
    skipped = keyed.filter(status=Episode.Status.SKIPPED)
    for run, steps, posts in skipped.values_list("run", "step_count", "revision__posts"):
        excused[run] += runs.excused_by_a_skip(posts, steps)
    in_queues = keyed.filter(steps__action__has_key="skipped")
    for run, number, posts in in_queues.values_list("run", "steps__number", "revision__posts"):
        excused[run] += bool(posts[number - 1]["sensitive"])
    return excused


def _keyed_posts(assignment: Assignment, key: str) -> dict[int, int]:
    cases = Case.objects.filter(pk__in=assignment.drawn, revision__answer_key__isnull=False)
    if key == ORIGINAL:  # Not one that was first given a key afterwards.
        then = Q(
            revisions__created_at__lte=assignment.created_at, revisions__answer_key__isnull=False
        )
        cases = Case.objects.filter(pk__in=Case.objects.filter(then, pk__in=assignment.drawn))
    return dict(cases.order_by().values_list("pk").annotate(Count("posts")))
