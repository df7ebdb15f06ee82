"""What players did. Everything here points at records that never change, or holds a copy.

Each index is another page to flush in every commit, so most foreign keys have none.
"""

import secrets
import time
import uuid
from functools import cached_property

from django.db import models
from django.urls import reverse
from django.utils import timezone

from moderation.models.cases import Case, CaseRevision, CaseSet, Difficulty
from moderation.splits import Split
from moot.lib.writes.staging import Published
from players.models import Player
from precedents.models import LONGEST_VERDICT, PolicyVersion


def _ordered_uuid() -> uuid.UUID:
    """Unguessable, yet in order of time, so that new rows share pages of each index."""
    return uuid.UUID(int=time.time_ns() // 1_000_000 << 80 | secrets.randbits(80), version=4)


class RunQuerySet(models.QuerySet["Run"]):
    def withholding(self) -> "RunQuerySet":
        """Those that do not show feedback yet. No key or grade of theirs may reach anyone."""
        return self.filter(models.Q(withheld=True) | models.Q(mode=Run.Mode.EXAM, closed_at=None))

    def set_aside(self) -> "RunQuerySet":
        """Evaluations whose answers are never shown beside other players'."""
        return self.filter(models.Q(excluded=True) | models.Q(evaluation__split=Split.TEST))


class Run(models.Model):
    class Mode(models.TextChoices):
        PRACTICE = "practice"
        EXAM = "exam"
        VOTE = "vote"  # One vote in a calibration room.

    class Purpose(models.TextChoices):
        ASSIGNMENT = "assignment"  # It is marked out of its whole plan.
        DRILL = "drill"
        AUDIT = "audit"

    player = models.ForeignKey(Player, models.PROTECT, related_name="runs")
    case_set = models.ForeignKey(CaseSet, models.PROTECT, related_name="runs")
    mode = models.CharField(max_length=8, choices=Mode, default=Mode.PRACTICE)
    # Empty unless its cases were chosen for one of these.
    purpose = models.CharField(max_length=16, choices=Purpose, default="", db_default="")
    difficulty = models.CharField(max_length=8, choices=Difficulty, blank=True)
    # Chosen by an agent, to gather episodes from several connections.
    name = models.CharField(max_length=100, blank=True)
    # The ids of the cases to deal, in order. Empty where an agent picks each case.
    plan = models.JSONField(default=list)
    # In an assignment, the ids of the cases left to replace any that are excused from the plan.
    reserve = models.JSONField(default=list)
    started_at = models.DateTimeField(default=timezone.now)
    closed_at = models.DateTimeField(null=True, blank=True)
    # Feedback waits, even after it is closed, for the exam or the round that it is part of.
    withheld = models.BooleanField(default=False, db_default=False)
    deadline = models.DateTimeField(null=True, blank=True)
    # An evaluation's run that comparisons leave out.
    excluded = models.BooleanField(default=False, db_default=False)

    objects = Published.from_queryset(RunQuerySet)()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["player", "case_set", "name"], condition=~models.Q(name=""), name="run_name"
            )
        ]

    def __str__(self) -> str:
        return f"run {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("run", args=[self.pk])

    @property
    def is_audit(self) -> bool:
        return self.purpose == Run.Purpose.AUDIT

    @property
    def kind(self) -> str:
        """What pages call it. An audit is played as an exam whose feedback never comes."""
        return self.purpose if self.is_audit else self.mode

    @property
    def shows_feedback(self) -> bool:
        return not self.withheld and (self.mode != Run.Mode.EXAM or self.closed_at is not None)

    @property
    def seconds_left(self) -> float | None:
        if self.deadline is None:
            return None
        return max(0.0, (self.deadline - timezone.now()).total_seconds())


class Episode(models.Model):
    class Status(models.TextChoices):
        OPEN = "open"
        FINISHED = "finished"
        SKIPPED = "skipped"
        ABANDONED = "abandoned"
        FAILED = "failed"  # A call to the model failed, so there is no answer to grade.

    id = models.UUIDField(primary_key=True, default=_ordered_uuid)
    run = models.ForeignKey(Run, models.CASCADE, related_name="episodes", db_index=False)
    position = models.PositiveIntegerField(null=True)  # In the run's plan, if it has one.
    case = models.ForeignKey(Case, models.PROTECT, related_name="episodes", db_index=False)
    revision = models.ForeignKey(CaseRevision, models.PROTECT, related_name="+", db_index=False)
    policy_version = models.ForeignKey(
        PolicyVersion, models.PROTECT, related_name="+", db_index=False
    )
    rubric = models.JSONField()
    status = models.CharField(max_length=16, choices=Status, default=Status.OPEN)
    step_count = models.PositiveSmallIntegerField(default=0)
    score = models.FloatField(null=True)
    started_at = models.DateTimeField(default=timezone.now)
    ended_at = models.DateTimeField(null=True)
    # A break in practice: when it began, and the length of earlier ones since the last decision.
    paused_at = models.DateTimeField(null=True)
    paused_seconds = models.FloatField(null=True)

    objects = Published["Episode"]()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["run", "position"], name="episode_position")]

    def __str__(self) -> str:
        return f"episode {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("episode", args=[self.run_id, (self.position or 0) + 1])

    @property
    def is_open(self) -> bool:
        return self.status == Episode.Status.OPEN

    # These two are read once, and then kept up to date by `play.commit`. They stop at the step
    # count, since another request may have added a step after this row was read.
    @cached_property
    def history(self) -> list["Step"]:
        return list(self.steps.all())[: self.step_count] if self.step_count else []

    @cached_property
    def decided(self) -> list["Decision"]:
        if not self.step_count or (self.is_open and len(self.revision.posts) == 1):
            return []
        return list(self.decisions.order_by("position"))[: self.step_count]


class Step(models.Model):
    episode = models.ForeignKey(Episode, models.CASCADE, related_name="steps", db_index=False)
    number = models.PositiveSmallIntegerField()
    action = models.JSONField()
    # Copies of what a search returned.
    precedents = models.JSONField(default=list)
    # A list of [event, points] for this step alone.
    points = models.JSONField(default=list)
    reward = models.FloatField(null=True)
    taken_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["episode", "number"], name="step_number")]

    def __str__(self) -> str:
        return f"step {self.number}"


class Decision(models.Model):
    """The outcome on one post. The grades are empty where the case has no answer key."""

    episode = models.ForeignKey(Episode, models.CASCADE, related_name="decisions", db_index=False)
    position = models.PositiveSmallIntegerField(default=0)  # Of the post within the case.
    player = models.ForeignKey(Player, models.PROTECT, related_name="decisions", db_index=False)
    case = models.ForeignKey(Case, models.PROTECT, related_name="decisions", db_index=False)
    # Counts the player's answers to this post in this case. It starts at 2 for a person who may
    # have seen the key, so 1 always means an answer given without it.
    attempt = models.PositiveIntegerField()
    action = models.CharField(max_length=LONGEST_VERDICT, blank=True)  # Empty without a verdict.
    details = models.JSONField(default=dict)  # A task's own fields; `raw` if invalid.
    clause = models.CharField(max_length=50, blank=True)
    reason = models.TextField(blank=True)
    confidence = models.FloatField(null=True)
    # From 0 to 1: a model's own score for "needs action", which is any verdict but the allowed.
    model_score = models.FloatField(null=True)
    expected = models.CharField(max_length=LONGEST_VERDICT, blank=True)
    expected_clause = models.CharField(max_length=50, blank=True)
    # A copy of the precedent that the feedback cites.
    deciding_precedent = models.JSONField(null=True)
    correct = models.BooleanField(null=True)
    error = models.CharField(max_length=32, blank=True)
    score = models.FloatField(null=True)
    # Points by event, over the whole episode.
    breakdown = models.JSONField(default=dict)
    seconds = models.FloatField(null=True)
    decided_at = models.DateTimeField(default=timezone.now)
    # An imported rater's team or vendor at the time.
    group = models.CharField(max_length=200, blank=True, default="", db_default="")

    objects = Published["Decision"]()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["episode", "position"], name="one_decision")]
        # For the number of a player's next attempt at a case, and for dealing unseen cases first.
        indexes = [
            models.Index(fields=["case", "player", "position", "attempt"], name="decision_attempts")
        ]

    def __str__(self) -> str:
        return f"decision {self.pk}"
