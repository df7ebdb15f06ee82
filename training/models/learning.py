from collections import defaultdict

from django.core.exceptions import ValidationError
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from moderation.models import Case, CaseRevision, CaseSet, Decision, Run, Seal
from players.models import Team, User
from players.permissions import may_lead, may_read_any_key
from precedents.models import PolicyVersion, Precedent


class _Numbered(models.Model):
    """A row that has no name of its own."""

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return f"{self._meta.verbose_name} {self.pk}"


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


class Grant(_Numbered):
    """Lets one person make more attempts than the assignment does."""

    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="grants")
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    attempts = models.PositiveSmallIntegerField()  # In all.

    class Meta:
        constraints = [models.UniqueConstraint("assignment", "user", name="one_grant")]


class Attempt(models.Model):
    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="attempts")
    run = models.OneToOneField(Run, models.CASCADE, related_name="attempt")

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.run} of {self.assignment}"


class Ruling(models.Model):
    """A lead upholds or corrects the key of one post. A correction makes a new revision."""

    case = models.ForeignKey(Case, models.CASCADE, related_name="rulings")
    position = models.PositiveSmallIntegerField(default=0)
    before = models.ForeignKey(CaseRevision, models.CASCADE, related_name="+")
    after = models.ForeignKey(CaseRevision, models.CASCADE, related_name="+")
    reason = models.TextField()
    precedent = models.ForeignKey(Precedent, models.SET_NULL, null=True, related_name="+")
    made_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    made_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"ruling on {self.case}"

    @property
    def corrected(self) -> bool:
        return self.before_id != self.after_id

    @property
    def outcome(self) -> str:
        """What was done to the key. A case that had none had nothing to correct."""
        if not self.corrected:
            return "upheld"
        return "corrected" if self.before.answer_key else "set"


class Dispute(_Numbered):
    decision = models.OneToOneField(Decision, models.CASCADE, related_name="dispute")
    reason = models.TextField()
    made_at = models.DateTimeField(default=timezone.now)
    ruling = models.ForeignKey(Ruling, models.SET_NULL, null=True, related_name="disputes")
    outcome_seen = models.BooleanField(default=False)

    def get_absolute_url(self) -> str:
        return reverse("dispute", args=[self.decision.episode_id, self.decision.position])


class Drill(_Numbered):
    """Marks a practice run whose cases were chosen by clause."""

    run = models.OneToOneField(Run, models.CASCADE, primary_key=True, related_name="drill")
    # Set where it is on the clauses that this version changed.
    version = models.ForeignKey(PolicyVersion, models.CASCADE, null=True, related_name="+")


class Confirmation(_Numbered):
    """Records that a case or a precedent is still right under a changed clause."""

    version = models.ForeignKey(PolicyVersion, models.CASCADE, related_name="confirmations")
    case = models.ForeignKey(Case, models.CASCADE, null=True, related_name="+")
    precedent = models.ForeignKey(Precedent, models.CASCADE, null=True, related_name="+")
    made_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    made_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint("version", "case", name="case_confirmed_once"),
            models.UniqueConstraint("version", "precedent", name="precedent_confirmed_once"),
            models.CheckConstraint(condition=Q(case=None) ^ Q(precedent=None), name="confirms_one"),
        ]


class Room(models.Model):
    """A calibration meeting, which takes cases one round at a time."""

    title = models.CharField(max_length=200)
    lead = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    members = models.ManyToManyField(User, related_name="rooms")
    latest = models.PositiveIntegerField(default=0)  # Goes up with each change, for the stream.
    created_at = models.DateTimeField(default=timezone.now)
    closed_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("room", args=[self.pk])


class Round(_Numbered):
    class Phase(models.TextChoices):
        BLIND = "blind"
        DISCUSSION = "discussion"  # The blind votes are shown, and second votes are taken.
        FINISHED = "finished"  # The second votes and the key are shown.

    room = models.ForeignKey(Room, models.CASCADE, related_name="rounds")
    case = models.ForeignKey(Case, models.PROTECT, related_name="+")
    revision = models.ForeignKey(CaseRevision, models.PROTECT, related_name="+")
    phase = models.CharField(max_length=16, choices=Phase, default=Phase.BLIND)
    seal = models.OneToOneField(Seal, models.SET_NULL, null=True, related_name="+")
    ruling = models.ForeignKey(Ruling, models.SET_NULL, null=True, related_name="+")

    class Meta:
        ordering = ["pk"]


class Vote(_Numbered):
    """An ordinary decision, in a run of its own."""

    round = models.ForeignKey(Round, models.CASCADE, related_name="votes")
    user = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    blind = models.BooleanField()
    decision = models.OneToOneField(Decision, models.CASCADE, related_name="+")

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint("round", "user", "blind", name="one_vote_a_stage")]


class Remark(_Numbered):
    round = models.ForeignKey(Round, models.CASCADE, related_name="remarks")
    user = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    text = models.TextField()
    made_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["pk"]
