"""Ratings of which only the count is known."""

from django.db import models

from moderation.models.cases import Case
from moderation.models.managers import OfPublishedCases

MOST_VOTES = 1_000_000  # For one verdict on one case.


class VoteCount(models.Model):
    """How many unnamed people gave a case this verdict. No player stands for any of them."""

    case = models.ForeignKey(Case, models.CASCADE, related_name="votes", db_index=False)
    verdict = models.CharField(max_length=100)
    count = models.PositiveIntegerField()

    objects = OfPublishedCases["VoteCount"]()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["case", "verdict"], name="one_vote_count")]

    def __str__(self) -> str:
        return f"{self.count} for {self.verdict}"
