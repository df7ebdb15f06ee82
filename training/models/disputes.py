from django.db import models
from django.urls import reverse
from django.utils import timezone

from moderation.models import Case, CaseRevision, Decision
from players.models import User
from precedents.models import Precedent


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


class Dispute(models.Model):
    decision = models.OneToOneField(Decision, models.CASCADE, related_name="dispute")
    reason = models.TextField()
    made_at = models.DateTimeField(default=timezone.now)
    ruling = models.ForeignKey(Ruling, models.SET_NULL, null=True, related_name="disputes")
    outcome_seen = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"dispute {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("dispute", args=[self.decision.episode_id, self.decision.position])
