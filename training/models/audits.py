"""Samples of a team's real decisions, and the runs in which auditors decide them again."""

from django.db import models
from django.urls import reverse
from django.utils import timezone

from moderation.models import Case, CaseSet, Run
from players.models import User


class Audit(models.Model):
    case_set = models.ForeignKey(CaseSet, models.PROTECT, related_name="audits")
    name = models.CharField(max_length=100)
    size = models.PositiveIntegerField()  # As asked for. Fewer are drawn if the period has fewer.
    by = models.JSONField(default=list)  # What the strata are: player, action, group or columns.
    since = models.DateTimeField(null=True)
    until = models.DateTimeField(null=True)  # The first moment after the period.
    seed = models.PositiveBigIntegerField()
    # The id of the newest decision when it was drawn. Later ones had no chance of being drawn.
    last_decision = models.PositiveBigIntegerField()
    auditors = models.ManyToManyField(User, related_name="+")
    auditors_per_case = models.PositiveSmallIntegerField(default=1)
    created_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    closed_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint("case_set", "name", name="audit_name")]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("audit", args=[self.case_set.slug, self.pk])


class Stratum(models.Model):
    """Cases of an audit's period that had the same chance of being drawn."""

    audit = models.ForeignKey(Audit, models.CASCADE, related_name="strata")
    values = models.JSONField()  # One for each of the audit's `by`. A person is a player's id.
    cases = models.PositiveIntegerField()  # Drawn or not.
    chance = models.FloatField()

    def __str__(self) -> str:
        return f"stratum {self.pk}"


class Draw(models.Model):
    """One case of an audit's sample."""

    audit = models.ForeignKey(Audit, models.CASCADE, related_name="draws", db_index=False)
    stratum = models.ForeignKey(Stratum, models.CASCADE, related_name="draws")
    case = models.ForeignKey(Case, models.PROTECT, related_name="draws")
    chance = models.FloatField()

    class Meta:
        constraints = [models.UniqueConstraint("audit", "case", name="drawn_once")]

    def __str__(self) -> str:
        return f"draw {self.pk}"


class AuditRun(models.Model):
    """Marks a run in which an auditor decides some of the sample."""

    run = models.OneToOneField(Run, models.CASCADE, primary_key=True, related_name="audit_run")
    audit = models.ForeignKey(Audit, models.CASCADE, related_name="runs")

    def __str__(self) -> str:
        return f"{self.run} of {self.audit}"
