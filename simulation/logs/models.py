import uuid
from pathlib import Path

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from moot.lib.jobs.lease import Leased
from players.models import User
from players.permissions import may_see_any_share_log, may_upload_share_logs


def uploads() -> Path:
    """Where a file waits until it has been read."""
    return Path(settings.MOOT_DATA_DIR) / "share-logs"


class ShareLogQuerySet(models.QuerySet["ShareLog"]):
    def visible_to(self, user: User) -> "ShareLogQuerySet":
        """Whoever sees a log may also change or delete it."""
        may_upload_share_logs.require(user)
        logs = self if may_see_any_share_log(user) else self.filter(owner=user)
        return logs.select_related("owner").defer("pairs", "shares")


class ShareLog(Leased):
    """An uploaded log, and the pairs that its latest window and minimum give."""

    class Status(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        FINISHED = "finished"
        FAILED = "failed"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    owner = models.ForeignKey(User, models.CASCADE, related_name="+")
    name = models.CharField(max_length=255)  # The user's name for the file; never part of a path.
    uploaded_at = models.DateTimeField(default=timezone.now)
    reading = models.JSONField(
        default=dict
    )  # What the user said of the file, such as its encoding.
    window = models.FloatField()
    min_shared = models.PositiveIntegerField()
    status = models.CharField(max_length=16, choices=Status, default=Status.QUEUED)
    deaths = models.PositiveSmallIntegerField(default=0)  # Of workers, during this job.
    is_read = models.BooleanField(default=False)
    notes = models.JSONField(default=list)
    errors = models.JSONField(default=list)
    counts = models.JSONField(null=True)
    # Last, since SQLite goes through a row's earlier columns to reach a later one.
    pairs = models.BinaryField(null=True)
    shares = models.BinaryField(null=True)  # Ids, usernames and times, and no message's text.

    objects = ShareLogQuerySet.as_manager()

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("share-log", args=[self.pk])

    @property
    def path(self) -> Path:
        return uploads() / str(self.pk)

    @property
    def is_active(self) -> bool:
        return self.status in {self.Status.QUEUED, self.Status.RUNNING}
