"""Where each person stands in an assignment."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from django.db.models import Count, Exists, OuterRef, Q, QuerySet

from moderation.models import Case, Decision, Episode, Run
from moderation.regrading import CURRENT, ORIGINAL, graded
from players.models import User
from training.models import Assignment


@dataclass(frozen=True)
class Mark:
    """An attempt's right answers, out of the posts that it was dealt. Unanswered is not right."""

    run: Run
    right: int
    total: int

    @property
    def percent(self) -> int | None:
        # Rounded down, so that a mark which reads as the pass mark has passed.
        return 100 * self.right // self.total if self.total else None


@dataclass(frozen=True)
class Standing:
    assignment: Assignment
    user: User
    marks: list[Mark]

    @property
    def under_way(self) -> Run | None:
        return next((mark.run for mark in self.marks if not mark.run.closed_at), None)

    @property
    def finished_at(self) -> datetime | None:
        return next(filter(None, (mark.run.closed_at for mark in self.marks)), None)

    @property
    def best(self) -> Mark | None:
        done = [mark for mark in self.marks if mark.run.closed_at and mark.total]
        return max(done, key=lambda mark: mark.right / mark.total, default=None)

    @property
    def passed(self) -> bool:
        best = self.best
        return best is not None and (best.percent or 0) >= self.assignment.pass_mark

    @property
    def is_late(self) -> bool:
        """An exam cannot be: it closes when it falls due."""
        at = self.finished_at
        return at is not None and not self.assignment.is_exam and at > self.assignment.due_at

    @property
    def may_sit(self) -> bool:
        has_one = self.under_way or len(self.marks) < self.assignment.attempt_limit
        return bool(has_one) and not self.assignment.closed_at

    @property
    def status(self) -> str:
        if self.best:
            return "Passed" if self.passed else "Not passed"
        if self.finished_at:
            return "Finished"
        return "In progress" if self.under_way else "Not started"


def standings(
    assignment: Assignment, people: Sequence[User], *, key: str = CURRENT, graded_too: bool = True
) -> list[Standing]:
    """Without `graded_too` no grade is read, which is how a sitter sees an open exam."""
    attempts = Run.objects.filter(attempt__assignment=assignment)
    if len(people) == 1:
        attempts = attempts.filter(player__user=people[0])
    sizes: dict[int, int] = {}
    rights, excused = Counter[int](), Counter[int]()
    if graded_too:
        decisions = graded(decisions_in(assignment, attempts), key)
        tallies = decisions.filter(right=True).values_list("episode__run").annotate(Count("pk"))
        rights.update(dict(tallies))
        sizes = _keyed_posts(assignment, key)
        excused = _excused(attempts, sizes)
    marks = defaultdict(list)
    for attempt in attempts.select_related("player").order_by("pk"):
        dealt = sum(sizes.get(case, 0) for case in attempt.plan) - excused[attempt.pk]
        marks[attempt.player.user_id].append(Mark(attempt, min(rights[attempt.pk], dealt), dealt))
    return [Standing(assignment, user, marks[user.pk]) for user in people]


def own_standing(assignment: Assignment, user: User, key: str = CURRENT) -> Standing:
    return standings(assignment, [user], key=key, graded_too=assignment.shows_results)[0]


def decisions_in(assignment: Assignment, attempts: QuerySet[Run]) -> QuerySet[Decision]:
    """Found by case and player, which one index holds together.

    SQLite would otherwise go run by run through two more, and read most pages many times over.
    """
    candidates = Decision.objects.filter(
        case__in=assignment.plan, player__in=attempts.values("player")
    )
    return candidates.filter(Exists(attempts.filter(pk=OuterRef("episode__run"))))


def _excused(attempts: QuerySet[Run], sizes: dict[int, int]) -> Counter[int]:
    """By run, the posts left unanswered by a skip at a sensitive one, which has no penalty."""
    skipped = Episode.objects.filter(run__in=attempts, status=Episode.Status.SKIPPED)
    found = skipped.filter(case__in=sizes).values_list("run", "step_count", "revision__posts")
    excused = Counter[int]()
    for run, steps, posts in found:
        answered = steps if len(posts) > 1 else 0  # On a single post, the steps were searches.
        if posts[answered]["sensitive"]:
            excused[run] += len(posts) - answered
    return excused


def _keyed_posts(assignment: Assignment, key: str) -> dict[int, int]:
    cases = Case.objects.filter(pk__in=assignment.plan, revision__answer_key__isnull=False)
    if key == ORIGINAL:  # Not one that was first given a key afterwards.
        then = Q(
            revisions__created_at__lte=assignment.created_at, revisions__answer_key__isnull=False
        )
        cases = Case.objects.filter(pk__in=Case.objects.filter(then, pk__in=assignment.plan))
    return dict(cases.order_by().values_list("pk").annotate(Count("posts")))
