from collections import defaultdict

from django.core.exceptions import ValidationError
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from moderation.models import CaseSet, Run, Seal
from players.models import Team, User
from players.permissions import may_lead, may_read_any_key


class AssignmentQuerySet(models.QuerySet["Assignment"]):
    def given_to(self, user: User) -> "AssignmentQuerySet":
        named = Q(pk__in=Assignment.people.through.objects.filter(user=user).values("assignment"))
        found = self.filter(named | Q(team__in=user.teams.all(), closed_at=None))
        if may_read_any_key(user):
            return found.exclude(mode=Run.Mode.EXAM, closed_at=None)
        return found

    def visible_to(self, user: User) -> "AssignmentQuerySet":
        return self.all() if may_lead(user) else self.given_to(user)


class Assignment(models.Model):
    """The same cases for everyone. An exam withholds all feedback until it is closed."""

    title = models.CharField(max_length=200)
    case_set = models.ForeignKey(CaseSet, models.PROTECT, related_name="assignments")
    mode = models.CharField(max_length=8, choices=Run.Mode)
    plan = models.JSONField()  # The cases' ids.
    reserve = models.JSONField(default=list)  # Dealt in place of skipped sensitive cases.
    keeps_cases = models.BooleanField(default=False)  # Closing it reserves its cases for exams.
    # Whoever is in the team has it while it is open. Closing it copies them to `people`.
    team = models.ForeignKey(Team, models.PROTECT, null=True, related_name="assignments")
    people = models.ManyToManyField(User, related_name="+")
    due_at = models.DateTimeField()
    pass_mark = models.PositiveSmallIntegerField()  # A percentage.
    attempt_limit = models.PositiveSmallIntegerField()
    minutes = models.PositiveIntegerField(null=True)
    seal = models.OneToOneField(Seal, models.SET_NULL, null=True, related_name="+")
    created_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    closed_at = models.DateTimeField(null=True)

    objects = AssignmentQuerySet.as_manager()

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("assignment", args=[self.pk])

    @property
    def is_exam(self) -> bool:
        return self.mode == Run.Mode.EXAM

    @property
    def drawn(self) -> list[int]:
        return [*self.plan, *self.reserve]

    @property
    def unit(self) -> str:
        """What its marks count."""
        return "posts" if self.case_set.game.has_queues else "cases"

    @property
    def is_overdue(self) -> bool:
        return not self.closed_at and self.due_at <= timezone.now()

    @property
    def shows_results(self) -> bool:
        """Whether those who were given it see their marks. A lead sees them at any time."""
        return not self.is_exam or self.closed_at is not None

    def attempt_limits(self) -> defaultdict[int, int]:
        """How many attempts each person may make, by user id."""
        granted = {
            each.user_id: max(each.attempts, self.attempt_limit) for each in self.grants.all()
        }
        return defaultdict(lambda: self.attempt_limit, granted)

    def assignees(self) -> models.QuerySet[User]:
        who = Q(pk__in=self.people.values("pk"))
        if self.team_id and not self.closed_at:
            members = User.objects.filter(teams=self.team_id, is_active=True)
            if self.is_exam:
                members = members.exclude(may_read_any_key.holders())
            who |= Q(pk__in=members.values("pk"))
        return User.objects.filter(who).order_by("username")


def check_none_is_open(case_set: CaseSet, mode: str, **signal: object) -> None:
    """Withdrawing a set would end the attempts under way, and mark them on their answers so far."""
    still_open = case_set.assignments.filter(closed_at=None)
    if assignment := (still_open.filter(mode=mode) if mode else still_open).first():
        raise ValidationError(f"“{assignment}” is open on {case_set}. Close it first.")


class Grant(models.Model):
    """Lets one person make more attempts than the assignment does."""

    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="grants")
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    attempts = models.PositiveSmallIntegerField()  # In all.

    class Meta:
        constraints = [models.UniqueConstraint("assignment", "user", name="one_grant")]

    def __str__(self) -> str:
        return f"grant {self.pk}"


class Attempt(models.Model):
    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="attempts")
    run = models.OneToOneField(Run, models.CASCADE, related_name="attempt")

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.run} of {self.assignment}"
