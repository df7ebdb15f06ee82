"""Samples of a team's real decisions, and the runs in which auditors decide them again."""

from datetime import date, datetime, timedelta

from django.db import models
from django.urls import reverse
from django.utils import timezone

from moderation.models import Case, CaseSet, Run
from players.models import User


def _nearest_midnight(moment: datetime) -> date:
    """The day that it starts, which is the same for a reader in a nearby time zone."""
    return timezone.localdate(moment + timedelta(hours=12))


class Audit(models.Model):
    case_set = models.ForeignKey(CaseSet, models.PROTECT, related_name="audits")
    name = models.CharField(max_length=100)
    size = models.PositiveIntegerField()  # As asked for. Fewer are drawn if the period has fewer.
    by = models.JSONField(default=list)  # What the strata are: player, action, group or columns.
    since = models.DateTimeField(null=True)
    until = models.DateTimeField(null=True)  # The first moment after the period.
    seed = models.PositiveBigIntegerField()
    # What was said of the sample when it was drawn: a `sampling.forecast.Forecast`.
    forecast = models.JSONField(default=dict)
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

    @property
    def first_day(self) -> date | None:
        return self.since and _nearest_midnight(self.since)

    @property
    def last_day(self) -> date | None:
        return self.until and _nearest_midnight(self.until) - timedelta(days=1)

    @property
    def decisions_in_period(self) -> models.Q:
        """Matches decisions. It is never an empty Q, which would vanish from an "or"."""
        bounds = {"decided_at__gte": self.since, "decided_at__lt": self.until}
        return models.Q(pk__gt=0, **{lookup: at for lookup, at in bounds.items() if at})


class Frame(models.Model):
    """Every case that an audit could have drawn, with its stratum and its chance.

    Later imports, corrections, links and erasures change the decisions, so this could not be
    worked out again. It names no person and holds no value of any column.
    """

    audit = models.OneToOneField(Audit, models.CASCADE, primary_key=True, related_name="frame")
    packed = models.BinaryField()  # A `sampling.design.Design`.

    def __str__(self) -> str:
        return f"frame {self.pk}"


class Draw(models.Model):
    """One case of an audit's sample. They are dealt in the order of their ids."""

    audit = models.ForeignKey(Audit, models.CASCADE, related_name="draws", db_index=False)
    case = models.ForeignKey(Case, models.PROTECT, related_name="draws")
    stratum = models.PositiveIntegerField()  # Numbered within the audit.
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
