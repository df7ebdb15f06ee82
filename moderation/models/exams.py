from django.db import models

from moderation.models.cases import Case, CaseSet
from players.models import Team, User


class Seal(models.Model):
    """Stands while an assigned exam is open. Its cases are dealt to nobody outside that exam, and
    its sitters are shown none of their keys. `moderation.secrecy` applies it."""

    case_set = models.ForeignKey(CaseSet, models.CASCADE, related_name="seals")
    cases = models.ManyToManyField(Case, related_name="seals")
    sitters = models.ManyToManyField(User, related_name="+")
    team = models.ForeignKey(Team, models.PROTECT, null=True, related_name="+")  # Also sitters.

    def __str__(self) -> str:
        return f"an open exam on {self.case_set}"
