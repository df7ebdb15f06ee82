from django.db import models
from django.utils import timezone
from django.utils.text import Truncator

from moot.lib.writes.staging import Published
from players.models import User


class SynonymGroup(models.Model):
    """Words and phrases that each find the others, in every policy's precedents."""

    words = models.TextField()  # With ", " between them. As text, so that the admin can search it.

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return Truncator(self.words).chars(80)

    @property
    def phrases(self) -> list[str]:
        return self.words.split(", ")


class _OfPublishedPolicies(Published["LibraryChange"]):
    by = "policy"


class LibraryChange(models.Model):
    """One replacement of a policy's `library_stamp`, and the ids of the precedents it changed."""

    policy = models.ForeignKey("precedents.Policy", models.CASCADE, related_name="+")
    replaced_stamp = models.UUIDField()
    precedents = models.JSONField()

    objects = _OfPublishedPolicies()

    def __str__(self) -> str:
        return f"library change {self.pk}"


class FailedSearch(models.Model):
    """A search of the library page that found nothing. One made in an episode is a step of it."""

    policy = models.ForeignKey("precedents.Policy", models.CASCADE, related_name="+")
    user = models.ForeignKey(User, models.CASCADE, related_name="failed_searches")
    query = models.TextField()
    searched_at = models.DateTimeField(default=timezone.now)

    class Meta:
        verbose_name_plural = "failed searches"

    def __str__(self) -> str:
        return f"failed search {self.pk}"

    @classmethod
    def record(cls, *, policy_id: int, user: User, query: str) -> None:
        """Once for each person, however often they reload the page."""
        search = {"policy_id": policy_id, "user": user, "query": query}
        if not cls.objects.filter(**search).update(searched_at=timezone.now()):
            cls.objects.create(**search)
