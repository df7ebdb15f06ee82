from django.db import models
from django.urls import reverse
from django.utils import timezone

from moderation.models import Case, CaseRevision, Decision, Seal
from players.models import User
from training.models.disputes import Ruling


class Room(models.Model):
    """A calibration meeting, which takes cases one round at a time."""

    title = models.CharField(max_length=200)
    lead = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    members = models.ManyToManyField(User, related_name="rooms")
    latest = models.PositiveIntegerField(default=0)  # Counts its changes, for the stream.
    created_at = models.DateTimeField(default=timezone.now)
    closed_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("room", args=[self.pk])


class Round(models.Model):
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

    def __str__(self) -> str:
        return f"round {self.pk}"


class Vote(models.Model):
    """An ordinary decision, in a run of its own."""

    round = models.ForeignKey(Round, models.CASCADE, related_name="votes")
    user = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    blind = models.BooleanField()
    decision = models.OneToOneField(Decision, models.CASCADE, related_name="+")

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint("round", "user", "blind", name="one_vote_a_stage")]

    def __str__(self) -> str:
        return f"vote {self.pk}"


class Remark(models.Model):
    round = models.ForeignKey(Round, models.CASCADE, related_name="remarks")
    user = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    text = models.TextField()
    made_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"remark {self.pk}"
