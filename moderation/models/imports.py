import uuid
from pathlib import Path

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from moot.lib.jobs.lease import Leased
from players.models import User
from players.permissions import may_control_any_job


def uploads() -> Path:
    return settings.MOOT_DATA_DIR / "uploads"


class ImportQuerySet(models.QuerySet["Import"]):
    def active(self) -> "ImportQuerySet":
        return self.filter(status__in=[Import.Status.QUEUED, Import.Status.RUNNING])

    def visible_to(self, user: User) -> "ImportQuerySet":
        return self if may_control_any_job(user) else self.filter(owner=user)


class Import(Leased):
    """An uploaded file, and the latest job that was asked for on it."""

    class Job(models.TextChoices):
        READ = "read"  # Finds the columns, for the page to show.
        PREVIEW = "preview"
        IMPORT = "import"

    class Status(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        FINISHED = "finished"
        FAILED = "failed"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    owner = models.ForeignKey(User, models.CASCADE, related_name="+")
    name = models.CharField(max_length=255)  # The user's name for the file; never part of a path.
    size = models.PositiveBigIntegerField()
    job = models.CharField(max_length=16, choices=Job)
    status = models.CharField(max_length=16, choices=Status, default=Status.QUEUED)
    # Counts the jobs, so that a confirmation is of the very preview that was on the screen.
    turn = models.PositiveIntegerField(default=1)
    deaths = models.PositiveSmallIntegerField(default=0)  # Of workers, during this job.
    # The page keeps the file for another try. Over REST, a file has one job.
    on_page = models.BooleanField()
    outline = models.JSONField(null=True)
    typed = models.JSONField(default=dict)  # The page's form, as it was last sent.
    mapping = models.JSONField(default=dict)
    report = models.JSONField(null=True)
    errors = models.JSONField(default=list)
    updated_at = models.DateTimeField(default=timezone.now)

    objects = ImportQuerySet.as_manager()

    class Meta:
        ordering = ["-updated_at"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("upload", args=[self.pk])

    @property
    def folder(self) -> Path:
        return uploads() / str(self.pk)

    @property
    def path(self) -> Path:
        return self.folder / "file"

    @property
    def is_active(self) -> bool:
        return self.status in {self.Status.QUEUED, self.Status.RUNNING}

    @property
    def is_imported(self) -> bool:
        return self.job == self.Job.IMPORT and self.status == self.Status.FINISHED

    @property
    def can_change(self) -> bool:
        return self.on_page and not self.is_active and not self.is_imported

    @property
    def can_confirm(self) -> bool:
        return self.can_change and self.job == self.Job.PREVIEW and not self.errors
