from django.db import models
from django.db.models import Q
from django.utils import timezone

from moderation.models import Case, Run
from players.models import User
from precedents.models import PolicyVersion, Precedent


class Drill(models.Model):
    """Marks a practice run whose cases were chosen by clause."""

    run = models.OneToOneField(Run, models.CASCADE, primary_key=True, related_name="drill")
    # Set where it is on the clauses that this version changed.
    version = models.ForeignKey(PolicyVersion, models.CASCADE, null=True, related_name="+")

    def __str__(self) -> str:
        return f"drill {self.pk}"


class Confirmation(models.Model):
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

    def __str__(self) -> str:
        return f"confirmation {self.pk}"
