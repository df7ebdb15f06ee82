from django.db import models
from django.urls import reverse
from django.utils import timezone

from moderation.models import CaseSet
from moot.lib.jobs.lease import Leased
from players.models import User
from precedents.models import PolicyVersion


class Trial(Leased):
    """A model's answers to three cases, to check its settings. No result counts them."""

    class Status(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        FINISHED = "finished"
        STOPPED = "stopped"  # By the fault in `error`.

    case_set = models.ForeignKey(CaseSet, models.CASCADE, related_name="+")
    policy_version = models.ForeignKey(PolicyVersion, models.CASCADE, related_name="+")
    cases = models.JSONField()  # Their ids.
    spec = models.JSONField()  # A `ModelSpec`.
    typed = models.JSONField()  # The form's data, with which its page is filled in again.
    key_variable = models.CharField(max_length=100, blank=True)  # Its name, never its value.
    # One that a command started needs that command's environment.
    for_workers = models.BooleanField(default=True)
    status = models.CharField(max_length=16, choices=Status, default=Status.QUEUED)
    results = models.JSONField(default=list)  # A `trials.Result` for each case so far.
    error = models.TextField(blank=True)
    warning = models.TextField(blank=True)  # Of a silent or failing endpoint.
    created_by = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"trial {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("trial", args=[self.pk])

    @property
    def is_active(self) -> bool:
        return self.status in {self.Status.QUEUED, self.Status.RUNNING}
