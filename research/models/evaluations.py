from django.db import models
from django.urls import reverse
from django.utils import timezone

from moderation.models import Episode, Run
from moderation.splits import Split
from moot.lib.jobs.lease import Leased
from players.models import Endpoint, User
from precedents.models import PolicyVersion


class EvaluationQuerySet(models.QuerySet["Evaluation"]):
    def active(self) -> "EvaluationQuerySet":
        return self.filter(status__in=[Evaluation.Status.QUEUED, Evaluation.Status.RUNNING])

    def in_full(self) -> "EvaluationQuerySet":
        """With all that showing one reads."""
        related = ("run__player", "run__case_set", "created_by", "policy_version", "endpoint")
        return self.select_related(*related)


class Evaluation(Leased):
    """The job that has an agent play a run. The agent's settings are its player's identity."""

    class Status(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        FINISHED = "finished"
        CANCELLED = "cancelled"
        STOPPED = "stopped"  # By the fault in `error`.

    run = models.OneToOneField(Run, models.CASCADE, primary_key=True, related_name="evaluation")
    status = models.CharField(max_length=16, choices=Status, default=Status.QUEUED)
    error = models.TextField(blank=True)
    warning = models.TextField(blank=True, db_default="")  # Of a silent or failing endpoint.
    key_variable = models.CharField(max_length=100, blank=True)  # Its name, never its value.
    concurrency = models.PositiveSmallIntegerField(default=4)
    # Whether a worker may take it up.
    # One that a command started needs that command's environment.
    for_workers = models.BooleanField(default=False)
    created_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    # Any researcher may resume it, and can then cancel it. It stays its starter's.
    resumed_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    # The wording for all of its cases. Without one, each case gets the policy as it then stands.
    policy_version = models.ForeignKey(PolicyVersion, models.PROTECT, null=True, related_name="+")
    split = models.CharField(max_length=8, choices=Split, blank=True, db_default="")
    # For its prices. None where API_BASE_URL named the endpoint.
    endpoint = models.ForeignKey(Endpoint, models.SET_NULL, null=True, related_name="+")

    objects = EvaluationQuerySet.as_manager()

    def __str__(self) -> str:
        return f"evaluation {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("evaluation", args=[self.pk])

    @property
    def is_active(self) -> bool:
        """Whether a process is playing it, or a worker is going to."""
        if self.status not in {self.Status.QUEUED, self.Status.RUNNING}:
            return False
        return self.for_workers or self.is_claimed

    @property
    def can_resume(self) -> bool:
        return self.status != self.Status.FINISHED and not self.is_active

    @property
    def shows_only_totals(self) -> bool:
        """A wording that was tuned on the test split's cases could not be checked on them."""
        return self.split == Split.TEST

    @property
    def wording(self) -> str:
        """What its model was told to go by, in a few words."""
        from players.agents import model_of  # Slow to import, and every command imports this.

        model, version = model_of(self.run.player), self.policy_version
        parts = [version.short_name] if version else []
        if version and version.based_on:
            parts = [f"draft from {version.based_on.short_name}"]
        if model and model.template:
            parts.append("own prompt")
        return ", ".join(parts) or "–"

    @property
    def status_name(self) -> str:
        interrupted = self.can_resume and self.status in {self.Status.QUEUED, self.Status.RUNNING}
        return "Interrupted" if interrupted else self.get_status_display()


class Call(models.Model):
    """One request to a model, as it was sent and answered."""

    class ConfidenceKind(models.TextChoices):
        STATED = "stated", "stated by the model"
        LOGPROBS = "logprobs", "from log-probabilities"
        SCORE = "score", "from the model's scores"

    episode = models.ForeignKey(Episode, models.CASCADE, related_name="calls")
    messages = models.JSONField()
    reply = models.TextField(blank=True)
    reasoning = models.TextField(blank=True, db_default="")
    finish_reason = models.CharField(max_length=32, blank=True)
    prompt_tokens = models.PositiveIntegerField(null=True)
    completion_tokens = models.PositiveIntegerField(null=True)
    seconds = models.FloatField(null=True)  # With any retries.
    invalid = models.CharField(max_length=200, blank=True)  # Why the reply is no answer.
    blocked = models.TextField(blank=True, db_default="")  # Why the provider's filter refused.
    error = models.TextField(blank=True)  # Why there is no reply.
    # Empty unless the reply is an answer with a confidence.
    confidence_kind = models.CharField(
        max_length=16, choices=ConfidenceKind, blank=True, db_default=""
    )
    made_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"call {self.pk}"
